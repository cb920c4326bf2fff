namespace TokenSigningBench.Common.Text;

/// <param name="Message">What was observed, and the threshold that it passes.</param>
/// <param name="SavesMs">What the fix would take off one login.</param>
public sealed record Finding(string Id, Severity Severity, string Message, string Fix, double SavesMs = 0);

public enum Severity
{
    Info,
    Warning,
    Error,
}
