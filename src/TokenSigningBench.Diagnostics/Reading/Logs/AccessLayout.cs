using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>A row of Data/access-logs.yaml, whose head explains the fields.</summary>
internal sealed class AccessLayout
{
    private const string Request = @"(?<method>[A-Z]+) (?<path>[^ ]+) HTTP/[0-9.]+";
    private const string Common = $"""- (?<user>[^ ]+) \[(?<time>[^]]+)\] "{Request}" (?<status>[0-9]+)""";

    public static IReadOnlyList<AccessLayout> All { get; } = DataFile.Read<AccessLayout[]>("access-logs.yaml");

    public required string Name { get; init; }
    public required string Source { get; init; }
    public required string Pattern { get; init; }
    public bool StampsStart { get; init; }
    public required string Sample { get; init; }

    internal bool HasTime => Pattern != "COMMON";

    internal Regex Compiled =>
        field ??= new(
            Pattern
                .Replace("COMMON", Common, StringComparison.Ordinal)
                .Replace("REQUEST", Request, StringComparison.Ordinal),
            RegexOptions.Compiled | RegexOptions.ExplicitCapture
        );
}
