using Spectre.Console;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using Paragraph = TokenSigningBench.Common.Documents.Paragraph;
using Table = TokenSigningBench.Common.Documents.Table;

namespace TokenSigningBench.Output;

/// <summary>Prints a document without its details. Nothing is parsed as markup.</summary>
internal sealed class TerminalRenderer(IAnsiConsole console)
{
    private static readonly Style Bold = new(decoration: Decoration.Bold);

    public void Render(Document document)
    {
        WriteHeading(document.Title);
        foreach (var block in document.AnswerFirst.Where(block => block is { IsDetail: false } and not Chart))
        {
            switch (block)
            {
                case Heading heading:
                    WriteHeading(heading.Text);
                    continue;
                case Paragraph paragraph:
                    WriteWrapped("", paragraph.Text);
                    break;
                case Bullets bullets:
                    foreach (var item in bullets.Items)
                        WriteWrapped("- ", item);
                    break;
                case Code code:
                    foreach (var line in code.Text.Split('\n'))
                        WriteRaw(Format.Printable(line));
                    break;
                case Table table:
                    WriteTable(table);
                    break;
            }

            WriteRaw("");
        }
    }

    private void WriteHeading(string text)
    {
        console.Write(new Text(Format.Printable(text), Bold));
        WriteRaw("");
    }

    // Breaks only between words, so that a path or an id can still be copied.
    private void WriteWrapped(string marker, string text)
    {
        var line = marker;
        foreach (var word in Format.Printable(text).Split(' ', StringSplitOptions.RemoveEmptyEntries))
        {
            if (line.Length > marker.Length && line.Length + word.Length > console.Profile.Width)
            {
                WriteRaw(line.TrimEnd());
                line = new string(' ', marker.Length);
            }

            line += word + ' ';
        }

        WriteRaw(line.TrimEnd());
    }

    private void WriteTable(Table table)
    {
        var shown = table.Columns.Index().Where(column => !column.Item.IsDetail).ToList();
        var grid = new Grid();
        foreach (var (_, column) in shown)
        {
            grid.AddColumn(
                new GridColumn
                {
                    Alignment = column.IsNumeric ? Justify.Right : Justify.Left,
                    NoWrap = column.IsNumeric,
                }
            );
        }

        grid.AddRow([
            .. shown.Select(column => new Text(
                Format.Printable(column.Item.Header),
                new Style(decoration: Decoration.Underline)
            )),
        ]);
        foreach (var row in table.Rows)
            grid.AddRow([.. shown.Select(column => new Text(Format.Printable(row[column.Index])))]);
        console.Write(grid);
    }

    private void WriteRaw(string line) => console.Profile.Out.Writer.WriteLine(line);
}
