using System.CommandLine;

namespace TokenSigningBench.Commands;

/// <summary>Options that mean the same in every command.</summary>
internal static class SharedOptions
{
    public static Option<bool> Json() => new("--json") { Description = "Print one JSON document and nothing else" };

    public static Option<string> Certs() =>
        new("--certs") { Description = "The folder of the benchmark certificates", HelpName = "DIR", DefaultValueFactory = _ => "certs" };
}
