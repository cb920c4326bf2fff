using System.Collections.Concurrent;
using TokenSigningBench.Common.Text;
using static TokenSigningBench.Ec2.Account;

namespace TokenSigningBench.Ec2;

/// <summary>Removes what a search finds, and what we know that we made: a search may not show that yet.</summary>
internal sealed class Sweeper(Account account, Owner owner, Action<string> progress)
{
    // A group cannot go until its instances have, which takes a minute or so, and far longer for bare metal.
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(6);
    private static readonly TimeSpan SearchLag = TimeSpan.FromSeconds(10);

    private readonly ConcurrentDictionary<Resource, bool> _isGone = [];
    private volatile bool _mayHaveUnknown;

    public IEnumerable<Resource> Removed =>
        _isGone.Where(each => each.Value).Select(each => each.Key).OrderBy(each => (each.Kind, each.Id));

    private List<Resource> Left =>
        [.. _isGone.Where(each => !each.Value).Select(each => each.Key).OrderBy(each => each.Kind)];

    public void Expect(Resource resource) => _isGone.TryAdd(resource, false);

    public void ExpectUnknown() => _mayHaveUnknown = true;

    /// <summary>Null if it is gone; otherwise why not.</summary>
    public async Task<Exception?> TryRemoveAsync(Resource resource)
    {
        try
        {
            await RemoveAsync(resource);
        }
        catch (Exception error) when (IsFailure(error))
        {
            // Unless somebody was quicker.
            if (CodeOf(error) is not ("InvalidGroup.NotFound" or "InvalidKeyPair.NotFound"))
                return error;
        }

        _isGone[resource] = true;
        return null;
    }

    /// <summary>Goes on past a failure, so that as little as possible is left, and cannot be cancelled.</summary>
    /// <exception cref="MeasurementException">
    /// Something may be left. The message says what, and how to remove it.
    /// </exception>
    public async Task SweepAsync(Func<Task<Inventory>> search)
    {
        if (_mayHaveUnknown)
            await Task.Delay(SearchLag);

        var deadline = DateTime.UtcNow + Patience;
        for (var pass = 0; ; pass++)
        {
            var inventory = await search();
            foreach (var found in inventory.Found)
                Expect(found.Resource);

            var errors = inventory.Errors.ToList();
            foreach (var resource in Left)
            {
                if (await TryRemoveAsync(resource) is { } error)
                    errors.Add(error);
            }

            if (errors.Count == 0)
                return;

            // Waiting mends nothing while an instance cannot be terminated.
            var isWaitingForInstances =
                errors.Exists(error => CodeOf(error) == "DependencyViolation")
                && Left.TrueForAll(each => each.Kind != ResourceKind.Instance);
            if (!isWaitingForInstances || DateTime.UtcNow > deadline)
                throw Unfinished(errors[0]);
            if (pass == 0)
                progress("Waiting for the instances to end, so that their security group can go");
            await PauseAsync(CancellationToken.None);
        }
    }

    private MeasurementException Unfinished(Exception cause)
    {
        var left = Left is [_, ..] known
            ? $"{Format.List(known.Select(each => each.ToString()))} could not be removed"
            : "Something may be left";
        return new($"{left}. Run {owner.CleanupCommand(account.Region)}. {cause.Message}", cause);
    }

    private Task RemoveAsync(Resource resource) =>
        resource.Kind switch
        {
            // One a call, as an id that is not known yet fails the whole call.
            ResourceKind.Instance => CallAsync(
                "ec2:TerminateInstances",
                () => account.Ec2.TerminateInstancesAsync(new([resource.Id])),
                "InvalidInstanceID.NotFound"
            ),
            ResourceKind.KeyPair => CallAsync(
                "ec2:DeleteKeyPair",
                () => account.Ec2.DeleteKeyPairAsync(new(resource.Id))
            ),
            _ => CallAsync(
                "ec2:DeleteSecurityGroup",
                () => account.Ec2.DeleteSecurityGroupAsync(new() { GroupId = resource.Id })
            ),
        };
}
