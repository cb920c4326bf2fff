using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>What the whole process does with its database connections, in any request or none.</summary>
internal sealed partial class DatabaseUse
{
    private const int MostStatements = 500;

    private readonly Dictionary<string, double> _statementMs = [];
    private int? _poolSize;

    /// <param name="tags">
    /// The driver's, among which Npgsql and MySqlConnector put the connection string without its password.
    /// </param>
    public void Ran(string statement, double ms, string? tags)
    {
        if (_statementMs.Count < MostStatements || _statementMs.ContainsKey(statement))
            _statementMs[statement] = _statementMs.GetValueOrDefault(statement) + ms;
        if (_poolSize is null && PoolSize().Match(tags ?? "") is { Success: true } size)
            _poolSize = int.Parse(size.Groups[1].ValueSpan, CultureInfo.InvariantCulture);
    }

    /// <summary>A statement counts as the busiest if it kept one connection for half of the watch.</summary>
    public TracedPool ToPool(double watchedMs) =>
        new(
            _poolSize,
            _statementMs.Where(pair => pair.Value > watchedMs / 2).OrderBy(pair => pair.Value).LastOrDefault().Key
        );

    [GeneratedRegex("Max(?:imum)? ?Pool ?Size=([0-9]{1,6})", RegexOptions.IgnoreCase)]
    private static partial Regex PoolSize();
}
