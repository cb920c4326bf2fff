namespace TokenSigningBench.Common.Documents;

/// <summary>
/// A report before it has a format. All its text is plain: each renderer escapes it,
/// so a user's label or file name can never become markup.
/// </summary>
public sealed record Document(string Title, IReadOnlyList<Block> Blocks)
{
    public IEnumerable<Block> AnswerFirst => Blocks.OrderBy(block => !block.IsLead);
}

public abstract record Block
{
    /// <summary>Belongs in the files, but not in the terminal's summary.</summary>
    public bool IsDetail { get; init; }

    /// <summary>Part of the answer, which comes first.</summary>
    public bool IsLead { get; init; }
}

public sealed record Heading(string Text) : Block;

public sealed record Paragraph(string Text) : Block;

public sealed record Bullets(IReadOnlyList<string> Items) : Block;

/// <summary>Text to copy, which must not be wrapped.</summary>
public sealed record Code(string Language, string Text) : Block;

public sealed record Table(IReadOnlyList<Column> Columns, IReadOnlyList<IReadOnlyList<string>> Rows) : Block
{
    public static Table Of<T>(IEnumerable<T> items, params IReadOnlyList<Column<T>> columns)
    {
        var rows = items.ToList();
        var shown = columns
            .Where(column => !column.IsOptional || rows.Exists(row => column.Cell(row) is not null))
            .ToList();
        return new(
            shown,
            [.. rows.Select(row => (IReadOnlyList<string>)[.. shown.Select(column => column.Cell(row) ?? "")])]
        );
    }
}

/// <param name="IsDrawn">Its cells are pictures made of characters, which need a fixed width.</param>
public record Column(string Header, bool IsNumeric = false, bool IsDetail = false, bool IsDrawn = false);

public sealed record Column<T>(
    string Header,
    Func<T, string?> Cell,
    bool IsNumeric = false,
    bool IsDetail = false,
    bool IsDrawn = false
) : Column(Header, IsNumeric, IsDetail, IsDrawn)
{
    /// <summary>Left out if no row has a cell for it.</summary>
    public bool IsOptional { get; init; }
}
