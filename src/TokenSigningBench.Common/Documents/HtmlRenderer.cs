using System.Net;
using System.Text;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Common.Documents;

/// <summary>Writes a document as one page that needs no network, with its conclusions first.</summary>
public static class HtmlRenderer
{
    public static string Render(Document document) =>
        $$"""
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
            <link rel="icon" href="data:,">
            <title>{{Text(document.Title)}}</title>
            <style>
            :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; background: #fff; color: #1f2328 }
            @media screen and (prefers-color-scheme: dark) { :root { background: #0d1117; color: #e6edf3 } }
            body { max-width: 78rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere }
            h1 { font-size: 1.6rem } h2 { font-size: 1.2rem; margin-top: 2rem; break-after: avoid }
            p, li { max-width: 48rem } li { margin: .4rem 0 }
            img { display: block; width: 100%; max-width: 560px; margin: 1rem 0 }
            .wide { overflow-x: auto } pre { white-space: pre-wrap }
            table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }
            table { overflow-wrap: normal }
            th, td { padding: .3rem .6rem; border-bottom: 1px solid #8884; text-align: left }
            .number { text-align: right } td.number { white-space: nowrap }
            @media (min-width: 60rem) {
              td:not(.number) { overflow-wrap: anywhere; min-width: 4rem } th, td { padding: .3rem .4rem }
            }
            @media print {
              :root { color-scheme: light; font-size: 10pt } table { font-size: 7pt }
              th, td { padding: 2pt } tr, img { break-inside: avoid }
            }
            </style>
            </head>
            <body>
            <h1>{{Text(document.Title)}}</h1>
            {{string.Join('\n', document.AnswerFirst.Select(Render))}}
            </body>
            </html>

            """;

    private static string Render(Block block) =>
        block switch
        {
            Heading heading => $"<h2>{Text(heading.Text)}</h2>",
            Paragraph paragraph => $"<p>{Text(paragraph.Text)}</p>",
            Bullets bullets => $"<ul>\n{string.Concat(bullets.Items.Select(item => $"<li>{Text(item)}</li>\n"))}</ul>",
            Code code => $"<pre>{WebUtility.HtmlEncode(code.Text)}</pre>",
            Table table => Grid(table),
            Chart chart => Image(chart),
            _ => throw new ArgumentException($"Unknown block {block.GetType().Name}.", nameof(block)),
        };

    // As an image, each chart keeps its own ids and styles.
    private static string Image(Chart chart)
    {
        var svg = Convert.ToBase64String(Encoding.UTF8.GetBytes(SvgRenderer.Render(chart)));
        return $"<img alt=\"{Text(chart.Title)}\" src=\"data:image/svg+xml;base64,{svg}\">";
    }

    private static string Grid(Table table)
    {
        var head = Row(table, "th", table.Columns.Select(column => column.Header));
        var body = string.Concat(table.Rows.Select(row => Row(table, "td", row) + "\n"));
        return $"<div class=\"wide\" tabindex=\"0\"><table>\n<thead>{head}</thead>\n"
            + $"<tbody>\n{body}</tbody></table></div>";
    }

    private static string Row(Table table, string tag, IEnumerable<string> texts)
    {
        var cells = texts.Select((text, index) => $"<{tag}{Attributes(table.Columns[index])}>{Text(text)}</{tag}>");
        return $"<tr>{string.Concat(cells)}</tr>";
    }

    private static string Attributes(Column column) =>
        column switch
        {
            { IsNumeric: true } => " class=\"number\"",
            { IsDrawn: true } => " style=\"font-family: monospace; white-space: nowrap\"",
            _ => "",
        };

    private static string Text(string text) => WebUtility.HtmlEncode(Format.Printable(text));
}
