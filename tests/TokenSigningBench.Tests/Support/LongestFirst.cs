using Xunit.Sdk;
using Xunit.v3;

[assembly: TestCollectionOrderer(typeof(LongestFirst))]

namespace TokenSigningBench.Tests.Support;

/// <summary>Starts the longest classes first, so that none of them runs alone at the end.</summary>
public sealed class LongestFirst : ITestCollectionOrderer
{
    private static readonly string[] Longest =
    [
        ".Processes.",
        "RotationTests",
        "Ec2Tests",
        "DocsTests",
        "SaturationTests",
        "OutsideCauseTests",
        "SshTests",
    ];

    public IReadOnlyCollection<T> OrderTestCollections<T>(IReadOnlyCollection<T> testCollections)
        where T : ITestCollection =>
        [.. testCollections.OrderByDescending(each => Longest.Any(each.TestCollectionDisplayName.Contains))];
}
