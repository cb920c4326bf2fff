using Amazon.EC2.Model;
using static TokenSigningBench.Ec2.Account;

namespace TokenSigningBench.Ec2;

/// <param name="Run">The run's name, which has the time that it began.</param>
internal sealed record TaggedResource(Resource Resource, string Run, Owner Owner);

/// <summary>What runs have made in a region, found by its tags. It only reads.</summary>
/// <param name="Errors">Of the searches that failed. The others still count.</param>
internal sealed record Inventory(IReadOnlyList<TaggedResource> Found, IReadOnlyList<Exception> Errors)
{
    public const string RunTag = "TokenSigningBench:run";
    public const string OwnerTag = "TokenSigningBench:owner";

    /// <param name="run">Null for every run's.</param>
    public static async Task<Inventory> TakeAsync(Account account, string? run)
    {
        Filter ours = run is null ? new("tag-key", [RunTag]) : new($"tag:{RunTag}", [run]);
        Filter alive = new("instance-state-name", ["pending", "running", "stopping", "stopped"]);
        var pages = account.Ec2.Paginators;
        List<TaggedResource> found = [];
        List<Exception> errors = [];

        async Task<IEnumerable<(Resource, List<Tag>)>> Instances() =>
            (await pages.DescribeInstances(new() { Filters = [ours, alive] }).Reservations.ToListAsync())
                .SelectMany(reservation => reservation.Instances ?? [])
                .Select(instance => (Resource.Instance(instance.InstanceId), instance.Tags));
        async Task<IEnumerable<(Resource, List<Tag>)>> KeyPairs() =>
            (
                (await account.Ec2.DescribeKeyPairsAsync(new DescribeKeyPairsRequest { Filters = [ours] })).KeyPairs
                ?? []
            ).Select(key => (Resource.KeyPair(key.KeyName), key.Tags));
        async Task<IEnumerable<(Resource, List<Tag>)>> Groups() =>
            (await pages.DescribeSecurityGroups(new() { Filters = [ours] }).SecurityGroups.ToListAsync()).Select(
                group => (Resource.Group(group.GroupId), group.Tags)
            );

        async Task FindAsync(string action, Func<Task<IEnumerable<(Resource, List<Tag>)>>> search)
        {
            try
            {
                foreach (var (resource, tags) in await CallAsync(action, search))
                {
                    // The tag is checked again here, as a filter that was ignored would have us remove everything.
                    if (ValueOf(tags, RunTag) is { } itsRun && (run is null || itsRun == run))
                    {
                        found.Add(
                            new(resource, itsRun, ValueOf(tags, OwnerTag) is { } name ? new(name) : Owner.Unknown)
                        );
                    }
                }
            }
            catch (Exception error) when (IsFailure(error))
            {
                errors.Add(error);
            }
        }

        await FindAsync("ec2:DescribeInstances", Instances);
        await FindAsync("ec2:DescribeKeyPairs", KeyPairs);
        await FindAsync("ec2:DescribeSecurityGroups", Groups);
        return new(found, errors);
    }

    private static string? ValueOf(List<Tag>? tags, string key) => tags?.Find(tag => tag.Key == key)?.Value;
}
