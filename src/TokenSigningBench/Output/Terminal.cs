using System.Text.RegularExpressions;
using Spectre.Console;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Output;

/// <summary>Results go to standard output; progress, warnings and errors go to standard error.</summary>
/// <param name="StyledOut">Standard output is a terminal that wants colour.</param>
/// <param name="StyledError">Standard error is a terminal that wants colour and animation.</param>
internal sealed partial record Terminal(
    TextWriter Out,
    TextWriter Error,
    bool StyledOut = false,
    bool StyledError = false
)
{
    private const int MaximumWidth = 100;

    /// <summary>Asks for a secret without showing it. Null where there is no person to ask.</summary>
    public Func<string, string>? AskSecret { get; init; }

    /// <summary>Asks a yes-or-no question. Null where there is no person to ask.</summary>
    public Func<string, bool>? Confirm =>
        AskSecret is null
            ? null
            : question =>
                AskSecret($"{question} Type yes (it is not shown):").Trim().ToUpperInvariant() is "Y" or "YES";

    public static Terminal ForConsole()
    {
        var wanted =
            string.IsNullOrEmpty(Environment.GetEnvironmentVariable("NO_COLOR"))
            && Environment.GetEnvironmentVariable("TERM") != "dumb";
        return new(
            Console.Out,
            Console.Error,
            wanted && !Console.IsOutputRedirected,
            wanted && !Console.IsErrorRedirected
        )
        {
            AskSecret = Console.IsInputRedirected || Console.IsErrorRedirected ? null : SecretPrompt.Ask,
        };
    }

    /// <summary>Prints a command's result, as JSON or for reading.</summary>
    public void Show<T>(bool json, T result, Func<Document> describe)
    {
        if (json)
            Out.Write(Json.Write(result));
        else
            new TerminalRenderer(CreateConsole(Out, StyledOut)).Render(describe());
    }

    /// <summary>Says where a file is, without spoiling a JSON document on standard output.</summary>
    public void ShowPath(bool json, string what, string path) =>
        (json ? Error : Out).WriteLine(Format.Printable($"{what}: {path}"));

    public void ShowReport(bool json, string folder) =>
        ShowPath(json, "Report", $"{Path.Combine(folder, RunFolder.MarkdownFile)} and {RunFolder.HtmlFile}");

    /// <summary>Any message may repeat an argument, so a password in an address is taken out here.</summary>
    public void Note(string message) => Error.WriteLine(Format.Printable(UserAndPassword().Replace(message, "…@")));

    /// <summary>Says how many signatures will be made with each key that a token or the system's store holds.</summary>
    public void AnnounceSignatures(IEnumerable<FoundKey> keys)
    {
        foreach (var key in keys.Where(key => key.Holder is not null))
            Note(SignerTrial.Notice(key.Source));
    }

    public void Warn(string message) => Note($"warning: {message}");

    public void Fail(string message) => Note($"error: {message}");

    public static IAnsiConsole CreateConsole(TextWriter writer, bool styled)
    {
        var console = AnsiConsole.Create(
            new AnsiConsoleSettings
            {
                Out = new AnsiConsoleOutput(writer),
                Ansi = styled ? AnsiSupport.Detect : AnsiSupport.No,
                ColorSystem = styled ? ColorSystemSupport.Detect : ColorSystemSupport.NoColors,
                Interactive = styled ? InteractionSupport.Yes : InteractionSupport.No,

                // Left on, Spectre turns colour back on under CI systems, even when the output is a file.
                Enrichment = new ProfileEnrichment { UseDefaultEnrichers = false },
            }
        );
        console.Profile.Width = styled ? Math.Clamp(console.Profile.Width, 40, MaximumWidth) : MaximumWidth;
        return console;
    }

    [GeneratedRegex(@"[^\s/:'""]+:[^\s/]*@")]
    private static partial Regex UserAndPassword();
}
