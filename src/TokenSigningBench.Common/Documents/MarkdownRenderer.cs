using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Common.Documents;

/// <summary>Writes a document as GitHub Flavored Markdown.</summary>
public static partial class MarkdownRenderer
{
    public static string Render(Document document) =>
        string.Join("\n\n", document.AnswerFirst.Select(Render).Prepend($"# {Escape(document.Title)}")) + "\n";

    public static string Escape(string text) => Special().Replace(Format.Printable(text), @"\$0");

    private static string Render(Block block) =>
        block switch
        {
            Heading heading => $"## {Escape(heading.Text)}",
            Paragraph paragraph => Escape(paragraph.Text),
            Bullets bullets => string.Join('\n', bullets.Items.Select(item => $"- {Escape(item)}")),
            Code code => Render(code),
            Table table => Render(table),
            Chart chart => $"![{Escape(chart.Title)}]({chart.FileName})",
            _ => throw new ArgumentException($"Unknown block {block.GetType().Name}.", nameof(block)),
        };

    private static string Render(Code code)
    {
        // A fence is closed only by one at least as long.
        var fence = "```";
        while (code.Text.Contains(fence, StringComparison.Ordinal))
            fence += '`';
        return $"{fence}{code.Language}\n{code.Text}\n{fence}";
    }

    private static string Render(Table table) =>
        string.Join(
            '\n',
            [
                Row(table.Columns.Select(column => Escape(column.Header))),
                Row(table.Columns.Select(column => column.IsNumeric ? "---:" : "---")),
                .. table.Rows.Select(row => Row(row.Select(Escape))),
            ]
        );

    private static string Row(IEnumerable<string> cells) => $"| {string.Join(" | ", cells)} |";

    // Inline markup anywhere; an underscore only at a word's edge; block markup only at the start.
    [GeneratedRegex(@"[\\`*\[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=](?!\d)|(?<=^\d+)[.)](?= )")]
    private static partial Regex Special();
}
