using System.Buffers;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>The line that names a table's columns, in a table of hashes or of test users.</summary>
public sealed partial record TableHeader(string Text, char Separator, IReadOnlyList<Column> Columns)
{
    private static readonly SearchValues<char> Separators = SearchValues.Create(Cells.AnySeparator);

    public static TableHeader? Of(string line)
    {
        if (!Names().IsMatch(line))
            return null;

        var separatorAt = line.AsSpan().IndexOfAny(Separators);
        var isSpaced = line.Trim().Contains("  ", StringComparison.Ordinal);
        var separator =
            separatorAt >= 0 ? line[separatorAt]
            : isSpaced ? ' '
            : '\t';
        using var splitter = new Cells();
        var names = splitter.Split(line, separator);
        var columns = names.ConvertAll(Tables.Columns.Of);

        // Keycloak's rows have the type "password", beside an id or a number, which no column is named.
        return columns.Exists(Tables.Columns.IsTelling) && !names.Exists(name => name is [>= '0' and <= '9', ..])
            ? new(line, separator, columns)
            : null;
    }

    [GeneratedRegex("""^[\w\s,;|"'`.#?*/:()\[\]-]{2,4000}$""")]
    private static partial Regex Names();
}
