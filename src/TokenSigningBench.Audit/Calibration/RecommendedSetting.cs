namespace TokenSigningBench.Audit.Calibration;

/// <summary>The one setting to use.</summary>
public sealed record RecommendedSetting : CalibratedSetting
{
    public RecommendedSetting(CalibratedSetting setting, string server, string paste, string existingHashes)
        : base(setting) => (Server, Paste, ExistingHashes) = (server, paste, existingHashes);

    /// <summary>Who hashes with it, in words.</summary>
    public string Server { get; }
    public string Paste { get; }

    /// <summary>What becomes of the hashes that are stored now.</summary>
    public string ExistingHashes { get; }
}
