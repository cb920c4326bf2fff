namespace TokenSigningBench.Common.Statistics;

/// <summary>What a time is the time of. Waiting for a core that other work holds moves only the wall clock.</summary>
public enum Clock
{
    /// <summary>For throughput and latency, which include waiting by their nature.</summary>
    Wall,
    ThreadCpu,

    /// <summary>For work that other threads do or share.</summary>
    ProcessCpu,
}
