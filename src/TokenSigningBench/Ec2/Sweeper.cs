using System.Collections.Concurrent;
using Amazon.EC2.Model;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Text;
using static TokenSigningBench.Ec2.Account;

namespace TokenSigningBench.Ec2;

/// <summary>Removes what carries our tag, and what we know that we made: a search may not show that yet.</summary>
/// <param name="run">Null for every run's.</param>
internal sealed class Sweeper(Account account, string? run, Action<string> progress)
{
    public const string TagKey = "TokenSigningBench:run";

    // A group cannot go until its instances have, which takes a minute or so, and far longer for bare metal.
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(6);
    private static readonly TimeSpan SearchLag = TimeSpan.FromSeconds(10);

    private readonly ConcurrentDictionary<Resource, bool> _isGone = [];
    private volatile bool _mayHaveUnknown;

    public IEnumerable<Resource> Removed =>
        _isGone.Where(each => each.Value).Select(each => each.Key).OrderBy(each => (each.Kind, each.Id));

    private List<Resource> Left => [.. _isGone.Where(each => !each.Value).Select(each => each.Key).OrderBy(each => each.Kind)];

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
    /// <exception cref="MeasurementException">Something may be left. The message says what, and how to remove it.</exception>
    public async Task SweepAsync()
    {
        if (_mayHaveUnknown)
            await Task.Delay(SearchLag);

        var deadline = DateTime.UtcNow + Patience;
        for (var pass = 0; ; pass++)
        {
            var errors = await SearchAsync();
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
        return new($"{left}. Run tsb bench --ec2-cleanup --region {account.Region}. {cause.Message}", cause);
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
            ResourceKind.KeyPair => CallAsync("ec2:DeleteKeyPair", () => account.Ec2.DeleteKeyPairAsync(new(resource.Id))),
            _ => CallAsync("ec2:DeleteSecurityGroup", () => account.Ec2.DeleteSecurityGroupAsync(new() { GroupId = resource.Id })),
        };

    private async Task<List<Exception>> SearchAsync()
    {
        Filter ours = run is null ? new("tag-key", [TagKey]) : new($"tag:{TagKey}", [run]);
        Filter alive = new("instance-state-name", ["pending", "running", "stopping", "stopped"]);
        var pages = account.Ec2.Paginators;

        // The tag is checked again here, as a filter that was ignored would have us remove everything.
        bool IsOurs(List<Tag>? tags) => tags?.Exists(tag => tag.Key == TagKey && (run is null || tag.Value == run)) == true;
        async Task<IEnumerable<Resource>> Instances() =>
            (await pages.DescribeInstances(new() { Filters = [ours, alive] }).Reservations.ToListAsync())
                .SelectMany(reservation => reservation.Instances ?? [])
                .Where(instance => IsOurs(instance.Tags))
                .Select(instance => Resource.Instance(instance.InstanceId));
        async Task<IEnumerable<Resource>> KeyPairs() =>
            ((await account.Ec2.DescribeKeyPairsAsync(new DescribeKeyPairsRequest { Filters = [ours] })).KeyPairs ?? [])
                .Where(key => IsOurs(key.Tags))
                .Select(key => Resource.KeyPair(key.KeyName));
        async Task<IEnumerable<Resource>> Groups() =>
            (await pages.DescribeSecurityGroups(new() { Filters = [ours] }).SecurityGroups.ToListAsync())
                .Where(group => IsOurs(group.Tags))
                .Select(group => Resource.Group(group.GroupId));

        List<Exception> errors = [];
        async Task FindAsync(string action, Func<Task<IEnumerable<Resource>>> search)
        {
            try
            {
                foreach (var resource in await CallAsync(action, search))
                    Expect(resource);
            }
            catch (Exception error) when (IsFailure(error))
            {
                errors.Add(error);
            }
        }

        await FindAsync("ec2:DescribeInstances", Instances);
        await FindAsync("ec2:DescribeKeyPairs", KeyPairs);
        await FindAsync("ec2:DescribeSecurityGroups", Groups);
        return errors;
    }
}
