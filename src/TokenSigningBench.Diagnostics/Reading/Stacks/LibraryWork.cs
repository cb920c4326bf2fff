using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Stacks;

/// <summary>Work whose kind a library's frame or span gives away, whatever else is on the stack.</summary>
/// <param name="Rank">
/// Where several show at once, the lowest counts: a log sink that writes to a database is logging.
/// </param>
internal sealed record LibraryWork(int Rank, SpanKind Kind, Party? Party, Regex Names)
{
    private static readonly LibraryWork[] OfFrames = Table(FrameTable.Rows.Work, RegexOptions.None);
    private static readonly LibraryWork[] OfSpans = Table(FrameTable.Rows.Spans, RegexOptions.IgnoreCase);

    /// <summary>Its computing counts too, and not only its waiting.</summary>
    public bool Computes => Kind is SpanKind.Logging or SpanKind.Throwing;

    /// <param name="frame">As <c>Namespace.Type.Method</c>.</param>
    public static LibraryWork? Of(string frame) => Array.Find(OfFrames, work => work.Names.IsMatch(frame));

    public static LibraryWork? OfSpan(string name) => Array.Find(OfSpans, work => work.Names.IsMatch(name));

    private static LibraryWork[] Table(FrameTable.WorkRow[] rows, RegexOptions options) =>
        [.. rows.Select((row, rank) => new LibraryWork(rank, row.Kind, row.Party, new($"^(?:{row.Frames})", options)))];
}
