using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Stacks;

/// <summary>What a frame of the runtime or of a well-known library shows.</summary>
[Flags]
internal enum Marks
{
    None = 0,
    Blocked = 1,
    Lock = 1 << 1,
    Database = 1 << 2,
    Http = 1 << 3,
    Signing = 1 << 4,
    TokenCreation = 1 << 5,
    GrantStore = 1 << 6,
    KeyLoading = 1 << 7,
    KeyStore = 1 << 8,
    Hash = 1 << 9,
    PasswordCheck = 1 << 10,
    SecretCheck = 1 << 11,

    /// <summary>
    /// The frames beyond it only happened to be on the thread: they finished the task that this code awaited.
    /// </summary>
    Resumed = 1 << 12,

    /// <summary>The frames beyond it are middleware, which every request passes through.</summary>
    Pipeline = 1 << 13,

    /// <summary>Code that calls the application, as opposed to code that the application calls.</summary>
    Host = 1 << 14,
    Release = 1 << 15,
    Idle = 1 << 16,

    /// <summary>A database library whose statements we hear of.</summary>
    Reporting = 1 << 17,
    SignIn = 1 << 18,

    /// <summary>The client of a cache or of a cloud service.</summary>
    Remote = 1 << 19,
    PasswordGrant = 1 << 20,
    Tls = 1 << 21,

    /// <summary>Our own pool, whose threads hash while the request waits.</summary>
    HashPool = 1 << 22,

    /// <summary>Outside a request, a thread that stands here is waiting for work.</summary>
    Resting = 1 << 23,
    Sqlite = 1 << 24,
}

/// <summary>Recognises work by the frames of frameworks and libraries, never by an application's own names.</summary>
internal static class FrameMarks
{
    private static readonly (Marks Mark, Regex Frames)[] Table =
    [
        .. FrameTable.Rows.Marks.Select(row => (row.Key, new Regex($"^(?:{string.Join('|', row.Value)})"))),
    ];

    private static readonly HashSet<string> Libraries = new(
        FrameTable.Rows.Libraries.Split(' '),
        StringComparer.OrdinalIgnoreCase
    );

    /// <param name="frame">As <c>Namespace.Type.Method</c>.</param>
    public static Marks Of(string frame) =>
        Table.Where(row => row.Frames.IsMatch(frame)).Aggregate(Marks.None, (marks, row) => marks | row.Mark);

    public static bool IsLibrary(string assembly) =>
        Libraries.Contains(assembly.Split('.')[0])
        || assembly.StartsWith("TokenSigningBench.Pbkdf2", StringComparison.OrdinalIgnoreCase);
}

/// <summary>Data/frames.yaml.</summary>
internal sealed class FrameTable
{
    public static FrameTable Rows { get; } = DataFile.Read<FrameTable>("frames.yaml");

    public required Dictionary<Marks, string[]> Marks { get; init; }
    public required WorkRow[] Work { get; init; }
    public required WorkRow[] Spans { get; init; }
    public required string Libraries { get; init; }

    internal sealed class WorkRow
    {
        public SpanKind Kind { get; init; }
        public Party? Party { get; init; }
        public required string Frames { get; init; }
    }
}
