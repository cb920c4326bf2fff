namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// A log's lines as their program wrote them: oldest first, and with no prefix. Its first lines show what that takes.
/// </summary>
internal static class LogLines
{
    public const int HeadLines = 2000;

    // A large log that is newest first is turned round in pieces, so that memory stays flat.
    private const int PieceCharacters = 12_000_000;

    public static IEnumerable<CarriedLine> Read(IEnumerable<string> lines, EntryFormats formats)
    {
        using var rest = IndentedJson.Join(lines).GetEnumerator();
        List<string> first = [];
        while (first.Count < HeadLines && rest.MoveNext())
            first.Add(rest.Current);

        var prefixes = new LinePrefixes(first);
        IEnumerable<CarriedLine> Strip(IEnumerable<string> raw) =>
            raw.Select((line, index) => prefixes.Strip(index + 1, line))
                .Where(line => !string.IsNullOrWhiteSpace(line.Text));

        var head = Strip(first).ToList();
        formats.Learn(head.ConvertAll(line => line.Text));
        var all = Strip(first.Concat(Remaining(rest)));

        bool Begins(CarriedLine line) => formats.Read(0, line.Text) is not null;
        var times = head.Select(line => line.Time ?? formats.Read(0, line.Text)?.Time).OfType<LogTime>().ToList();
        var steps = times
            .Zip(times.Skip(1), (earlier, later) => later.After(earlier).At.CompareTo(earlier.At))
            .ToList();
        if (steps.Count(step => step < 0) > 3 * steps.Count(step => step > 0))
        {
            // Where each line was turned round by itself, a statement stands before its header, and the next header
            // follows that.
            var isByLine =
                !Begins(head[0])
                || head.Zip(head.Skip(1))
                    .Any(pair => pair.First.Text.EndsWith("']", StringComparison.Ordinal) && Begins(pair.Second));
            all = Turn(all, line => isByLine || Begins(line));
        }

        foreach (var line in all)
            yield return line;
    }

    private static IEnumerable<string> Remaining(IEnumerator<string> lines)
    {
        while (lines.MoveNext())
            yield return lines.Current;
    }

    private static IEnumerable<List<CarriedLine>> Pieces(IEnumerable<CarriedLine> lines)
    {
        var (piece, characters) = (new List<CarriedLine>(), 0);
        foreach (var line in lines)
        {
            piece.Add(line);
            if ((characters += line.Text.Length) < PieceCharacters)
                continue;
            yield return piece;
            (piece, characters) = ([], 0);
        }

        yield return piece;
    }

    private static IEnumerable<CarriedLine> Turn(IEnumerable<CarriedLine> lines, Func<CarriedLine, bool> begins)
    {
        foreach (var piece in Pieces(lines))
        {
            for (var (start, end) = (piece.Count - 1, piece.Count); start >= 0; start--)
            {
                if (start > 0 && !begins(piece[start]))
                    continue;
                foreach (var line in piece[start..end])
                    yield return line;
                end = start;
            }
        }
    }
}
