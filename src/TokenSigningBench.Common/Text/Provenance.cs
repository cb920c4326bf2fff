using System.Reflection;

namespace TokenSigningBench.Common.Text;

/// <summary>When, of what, where and with what a report was made, so that it can go on a ticket.</summary>
public sealed record Provenance(DateTimeOffset At, IReadOnlyList<string> Subjects, string Host, string Version)
{
    private const int MostNamed = 3;

    public static string ToolVersion { get; } =
        typeof(Provenance).Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>()?.InformationalVersion
        ?? "";

    public static Provenance Of(IReadOnlyList<string> subjects, DateTimeOffset at) =>
        new(DateTimeOffset.FromUnixTimeSeconds(at.ToUnixTimeSeconds()), subjects, Environment.MachineName, ToolVersion);

    public override string ToString()
    {
        var named =
            Subjects.Count > MostNamed + 1
                ? [.. Subjects.Take(MostNamed), $"{Subjects.Count - MostNamed} more"]
                : Subjects;
        return $"Made at {Format.Moment(At)} on {Host} with tsb "
            + $"{Version.Split('+')[0]}{(named.Count > 0 ? $", from {Format.List(named)}" : "")}.";
    }
}
