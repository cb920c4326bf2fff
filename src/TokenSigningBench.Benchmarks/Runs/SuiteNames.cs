namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>The names by which a saved run ties a suite's cases to the report section that explains them.</summary>
public static class SuiteNames
{
    public const string Algorithms = "algorithms";
    public const string Bcrypt = "bcrypt";
    public const string Default = "default";
    public const string Gc = "gc";
    public const string Handlers = "handlers";
    public const string Iterations = "iterations";
    public const string KeyLoading = "key-loading";
    public const string Load = "load";
    public const string MemoryHard = "memory-hard";
    public const string PasswordShape = "password-shape";
    public const string Pbkdf2 = "pbkdf2";
    public const string Threads = "threads";
}

/// <summary>The names by which a section tells some of its suite's cases apart.</summary>
public static class CaseNames
{
    public const string VerifyPrefix = $"{SuiteNames.Algorithms}/verify/";

    /// <summary>The variant of a case that signs with the user's own key.</summary>
    public const string Yours = "yours";
    public const string BareSignature = "bare";
    public const string ModernHandler = "json-web-token-handler";
    public const string LegacyHandler = "jwt-security-token-handler";
    public const string Batch = "fast-batch";
    public const string Floor = "floor";
}
