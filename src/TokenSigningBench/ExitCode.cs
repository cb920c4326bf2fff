namespace TokenSigningBench;

internal static class ExitCode
{
    public const int Done = 0;
    public const int GateFailed = 1;
    public const int BadInput = 2;
    public const int CouldNotMeasure = 3;
    public const int Interrupted = 130;
}
