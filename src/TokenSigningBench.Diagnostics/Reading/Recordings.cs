using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;
using TokenSigningBench.Diagnostics.Reading.Exports;
using TokenSigningBench.Diagnostics.Reading.Logs;

namespace TokenSigningBench.Diagnostics.Reading;

/// <summary>
/// All that the readers find. Files of one kind are counted together, as the days of a log or the nodes of a farm are.
/// </summary>
public sealed class Recordings
{
    private readonly MessageReader _reader;
    private readonly LogReader _logs;
    private readonly ExportReader _exports;

    /// <param name="catalogue">The messages that we know. By default, all.</param>
    public Recordings(Steps steps, IReadOnlyList<KnownMessage>? catalogue = null)
    {
        (Steps, _reader) = (steps, new(catalogue));
        (_logs, _exports) = (new(this, _reader), new(this));
    }

    public Steps Steps { get; }

    public MessageTally Messages { get; } = new();

    public UserNames Users { get; } = new();

    /// <summary>What the files hold, once they are all read.</summary>
    public IReadOnlyList<Evidence> ToEvidence() => [.. _exports.ToEvidence(), .. _logs.ToEvidence()];

    /// <summary>Reads an input, which may also be a key or a table of hashes.</summary>
    public InputContents Read(InputSource source, PasswordSource passwords, CancellationToken cancellation) =>
        InputReader.Read(source, passwords, [_exports, _logs], cancellation);

    /// <summary>Counts what a server said.</summary>
    /// <param name="text">Raw: the message, and on the next lines any exception as .NET or Java prints it.</param>
    /// <returns>The message, masked; null if it tells of no trouble.</returns>
    public Message? Hear(Level level, string? source, string text, DateTimeOffset? at, Location? shownAt = null) =>
        _reader.Read(level, source, text) is { } seen ? Messages.Add(seen with { At = at, ShownAt = shownAt }) : null;
}
