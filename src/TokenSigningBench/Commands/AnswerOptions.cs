using System.CommandLine;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>How a command's answer is given: briefly, in full, as JSON or in a file.</summary>
/// <param name="name">Of the report, as in "Diagnosis".</param>
internal sealed class AnswerOptions(string name, Terminal terminal)
{
    private readonly Option<bool> _details = new("--details")
    {
        Description = "Also print the figures behind the answer",
    };
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly Option<string> _out = SharedOptions.Text(
        "--out",
        "FILE",
        "Also write it all to a file, with no secret in it: Markdown, or by its name .html or .json. "
            + "A folder gets Markdown and HTML"
    );

    public IEnumerable<Option> All => [_details, _out, _json];

    public bool WantsJson(ParseResult parsed) => parsed.GetValue(_json);

    /// <summary>Call it before the work, so that a bad --out costs no time.</summary>
    public IReadOnlyList<ReportFile> Claim(ParseResult parsed) =>
        parsed.GetValue(_out) is { } path ? ReportFile.Claim(path, name.ToLowerInvariant()) : [];

    public void Show<T>(ParseResult parsed, T result, Document report, IReadOnlyList<ReportFile> files)
    {
        var isWhole = parsed.GetValue(_details) || report.Blocks.All(block => block.IsLead);
        var brief = report with
        {
            Blocks = [.. report.Blocks.Where(block => block.IsLead), new Paragraph("Add --details for the rest.")],
        };
        terminal.Show(WantsJson(parsed), result, () => isWhole ? report : brief);
        foreach (var file in files)
            file.Write(result, report);
        if (files.Count > 0)
            terminal.ShowPath(WantsJson(parsed), name, string.Join(" and ", files.Select(file => file.Location)));
    }
}
