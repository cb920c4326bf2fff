using System.Buffers;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Inputs;

namespace TokenSigningBench.Core.Evidence.Logs;

/// <summary>Finds the exceptions that we know, alone or in a log of any format.</summary>
internal sealed partial class ErrorFinder
{
    // The top of a stack trace.
    private const int NearLines = 6;

    private static readonly Sign[] Signs =
    [
        new(KnownError.UnprotectFailed, "Error unprotecting key with kid"),
        new(KnownError.UnprotectFailed, "Error unprotecting the IdentityServer signing key"),
        new(KnownError.KeyInaccessible, "Keyset does not exist"),
        new(KnownError.KeyInaccessible, "CryptographicException", Denied()),
        new(KnownError.AlgorithmMismatch, "IDX10634"),
        new(KnownError.KeyTooSmall, "IDX10630"),
        new(KnownError.NotVerified, "IDX10503"),
        new(KnownError.UnknownKid, "IDX10501"),
        new(KnownError.KeyDisposed, "ObjectDisposedException", KeyType()),
    ];

    private static readonly SearchValues<string> Phrases = SearchValues.Create(
        [.. Signs.Select(sign => sign.Phrase)],
        StringComparison.Ordinal
    );

    private readonly Dictionary<Sign, long> _unconfirmed = [];
    private readonly Dictionary<KnownError, Tally> _found = [];

    public bool HasFound => _found.Count > 0;

    public IReadOnlyList<LoggedError> FoundIn(string source) =>
        [.. _found.Select(pair => new LoggedError(pair.Key, source, pair.Value.FirstLine, pair.Value.Count))];

    public void Look(long number, string line)
    {
        if (line.AsSpan().ContainsAny(Phrases))
        {
            foreach (var sign in Signs.Where(sign => line.Contains(sign.Phrase, StringComparison.Ordinal)))
                _unconfirmed[sign] = number;
        }

        foreach (var (sign, seenAt) in _unconfirmed)
        {
            var isConfirmed = sign.Nearby?.IsMatch(line) ?? true;
            if (isConfirmed)
                Count(sign.Error, seenAt);
            if (isConfirmed || number - seenAt >= NearLines)
                _unconfirmed.Remove(sign);
        }
    }

    private void Count(KnownError error, long line)
    {
        if (!_found.TryGetValue(error, out var tally))
            _found[error] = new(line, line, 1);
        else if (line > tally.LastLine)
            _found[error] = new(tally.FirstLine, line, tally.Count + 1);
    }

    [GeneratedRegex("Access (?:is )?denied")]
    private static partial Regex Denied();

    [GeneratedRegex(@"(?:RSA|ECDsa)(?:\b|[A-Z][a-z]|BCrypt)")]
    private static partial Regex KeyType();

    /// <param name="Nearby">What must also stand on that line or just below it.</param>
    private sealed record Sign(KnownError Error, string Phrase, Regex? Nearby = null);

    private sealed record Tally(long FirstLine, long LastLine, long Count);
}
