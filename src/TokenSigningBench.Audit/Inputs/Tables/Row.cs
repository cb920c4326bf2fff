namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>One row of a table, from whatever container.</summary>
/// <param name="Columns">Empty if the container does not name them.</param>
/// <param name="Cells">Unquoted. A null is the empty string.</param>
public sealed record Row(IReadOnlyList<Column> Columns, IReadOnlyList<string> Cells)
{
    /// <summary>False without a header, and where a cell's own separator was not quoted.</summary>
    public bool IsAligned => Columns.Count == Cells.Count;

    public bool Has(Column column) => Columns.Contains(column);

    /// <summary>The column's values. Where it cannot be located, the whole row stands for it.</summary>
    public IEnumerable<string> Values(Column column) =>
        IsAligned ? Cells.Where((cell, index) => Columns[index] == column && cell.Length > 0) : [Text];

    /// <summary>With commas, which mend an Argon2 hash that was split at its own.</summary>
    public string Text => string.Join(',', Cells);
}

internal enum RowOutcome
{
    /// <summary>It is about something other than a user's password.</summary>
    Other,
    Counted,

    /// <summary>It has a password hash that we cannot read.</summary>
    Unread,

    /// <summary>It has no hash that we know, and no header says whether it should.</summary>
    Unknown,
}
