using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using CsvHelper;
using CsvHelper.Configuration;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>
/// A query's result from Application Insights or Log Analytics: the portal's CSV, the API's columns and rows, or an
/// object for each row.
/// </summary>
/// <param name="columns">
/// The names of the API's columns. They are taken from the start, as a large table's rows are streamed.
/// </param>
internal sealed partial class InsightsExport(SpanPool pool, bool isCsv, string[] columns) : Export(pool.Tally)
{
    // Enough for the first row of exceptions, whose stack stands before its ids.
    private const int OpeningLength = 64 * 1024;

    private static readonly CsvConfiguration Dialect = new(CultureInfo.InvariantCulture)
    {
        DetectDelimiter = true,
        BadDataFound = null,
    };

    /// <summary>Null for any other input.</summary>
    public static InsightsExport? Of(InputStream input, SpanPool pool)
    {
        using var text = input.PeekText();
        var letters = new char[OpeningLength];
        var opening = new string(letters, 0, text.ReadBlock(letters)).TrimStart();
        var isCsv = opening is not ['[' or '{', ..];
        var header = isCsv ? opening.Split('\n', 2)[0] : opening;
        var names = (isCsv ? Heading() : Quoted()).Matches(header).Select(name => name.Groups[1].Value).ToHashSet();
        if (!InsightsRow.AreItsColumns(names))
            return null;

        var listed = JsonMembers.ParseOrNothing(Columns().Match(opening).Groups[1].Value);
        return new(pool, isCsv, [.. listed.Items().Select(column => column.Text("name") ?? "")]);
    }

    public override bool Read(TextReader text, InputContents contents)
    {
        if (!isCsv)
            return base.Read(text, contents);

        using var rows = new CsvParser(text, Dialect, leaveOpen: true);
        var headings = rows.Read()
            ? Array.ConvertAll(rows.Record!, heading => Heading().Match(heading).Groups[1].Value)
            : [];
        var isWhole = true;
        while (rows.Read())
        {
            Tally.LostRequests += isWhole ? 0 : 1;
            isWhole = rows.Count == headings.Length;
            if (isWhole)
                Add(headings.Zip(rows.Record!));
        }

        return isWhole;
    }

    public override string Describe(InputContents contents) =>
        Records > 0
            ? $"an Application Insights export of {Format.Count(Records, "row")}"
            : throw new InputException(
                "It is an Application Insights export with no row in it. Export a time in which people logged in."
            );

    protected override bool TryRead(JsonElement value, InputContents contents)
    {
        static string Cell(JsonElement cell) =>
            cell.ValueKind is JsonValueKind.Object or JsonValueKind.Array ? cell.GetRawText() : cell.Text() ?? "";

        var isListed =
            value.ValueKind == JsonValueKind.Array && columns.Length > 0 && value.GetArrayLength() == columns.Length;
        if (isListed && value.Items().Any(cell => cell.ValueKind == JsonValueKind.String))
            Add(columns.Zip(value.Items().Select(Cell)));
        else if ((value.Text("operation_Id") ?? value.Text("OperationId")) is not null)
            Add(value.EnumerateObject().Select(member => (member.SafeName(), Cell(member.Value))));
        else
            return false;

        return true;
    }

    private void Add(IEnumerable<(string Column, string Value)> cells)
    {
        if (new InsightsRow(cells).ToSpan() is { } span)
            pool.Add(span);
        else
            Tally.LostRequests++;

        Records++;
    }

    // The portal adds the time zone to a time's heading.
    [GeneratedRegex("""(?:^|[,;\t])"?(\w+)(?: \[[^\]]*\])?"?(?=[,;\t\r]|$)""")]
    private static partial Regex Heading();

    [GeneratedRegex("\"(\\w+)\"")]
    private static partial Regex Quoted();

    [GeneratedRegex("""(?<!\\)"columns"\s*:\s*(\[[^\]]*\])""")]
    private static partial Regex Columns();
}
