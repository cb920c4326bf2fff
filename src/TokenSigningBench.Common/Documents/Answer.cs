namespace TokenSigningBench.Common.Documents;

/// <summary>Chooses the lead of a report: as much as fits one screen.</summary>
public static class Answer
{
    // Forty, less the title and the lines on --details and --out.
    private const int MostLines = 36;

    // Of a terminal's 100 columns, after breaking between words.
    private const int LineLength = 90;

    /// <summary>Marks the leading groups that fit. The others stay in the report, as details.</summary>
    /// <param name="groups">The most important first. The first is always shown.</param>
    /// <param name="warnings">Shown after them, whatever else is left out.</param>
    public static List<Block> Lead(IEnumerable<IEnumerable<Block>> groups, params IReadOnlyList<Block> warnings)
    {
        List<Block> blocks = [];
        var lines = warnings.Sum(Lines);
        foreach (var group in groups.Select(group => group.ToList()))
        {
            lines += group.Sum(Lines);
            var fits = blocks.Count == 0 || lines <= MostLines;
            blocks.AddRange(group.Select(block => block with { IsLead = fits }));
        }

        return [.. blocks, .. warnings.Select(block => block with { IsLead = true })];
    }

    private static int Lines(Block block) =>
        block switch
        {
            Paragraph paragraph => Wrapped(paragraph.Text) + 1,
            Bullets bullets => bullets.Items.Sum(Wrapped) + 1,
            Code code => code.Text.Count('\n') + 2,
            Table table => table.Rows.Sum(row => (2 * Wrapped(string.Join("  ", row))) - 1) + 2,
            _ => 1,
        };

    private static int Wrapped(string text) => (text.Length / LineLength) + 1;
}
