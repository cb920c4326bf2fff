using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Ec2;

/// <summary>Removes what one owner's runs left in a region, and says whose it leaves alone.</summary>
internal sealed class Ec2Cleanup(Account account, Owner owner, Terminal terminal)
{
    /// <param name="confirm">Called when the list has been shown. It throws unless the user agrees.</param>
    public async Task RunAsync(Action confirm, bool json)
    {
        var inventory = await Inventory.TakeAsync(account, run: null);
        var owned = inventory.Found.Where(each => each.Owner == owner).ToList();
        var others = inventory.Found.Where(each => each.Owner != owner).ToList();
        foreach (var theirs in others.GroupBy(each => each.Owner))
        {
            terminal.Note($"Left alone, as the owner is {theirs.Key.Name}:");
            ListByRun(theirs);
            terminal.Note($"  To remove that too, run {theirs.Key.CleanupCommand(account.Region)}");
        }

        if (owned.Count > 0)
        {
            terminal.Note(
                $"This removes what {owner.Name} has in {account.Region}, and ends any of these runs that is under way:"
            );
            ListByRun(owned);
            confirm();
        }

        // No second search: a run that began while the question was open is not on the list that was agreed to.
        var sweeper = new Sweeper(account, owner, terminal.Note);
        await sweeper.SweepAsync(() => Task.FromResult(inventory with { Found = owned }));

        var removed = sweeper.Removed.ToList();
        var leftAlone = others.Select(each => new
        {
            each.Resource.Kind,
            each.Resource.Id,
            Owner = each.Owner.Name,
        });
        var answer =
            removed.Count == 0
                ? $"{owner.Name} has nothing in {account.Region}."
                : $"Removed {Format.List(removed.Select(each => each.ToString()))} from {account.Region}.";
        terminal.Show(
            json,
            new
            {
                account.Region,
                Owner = owner.Name,
                removed,
                leftAlone,
            },
            () => new("EC2", [new Paragraph(answer)])
        );
    }

    private void ListByRun(IEnumerable<TaggedResource> resources)
    {
        foreach (var run in resources.GroupBy(each => each.Run, each => each.Resource.ToString()))
            terminal.Note($"  {run.Key}: {Format.List(run)}");
    }
}
