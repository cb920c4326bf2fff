namespace TokenSigningBench.Tests.Support;

/// <summary>
/// A table in the docs whose rows come from the program. With TSB_WRITE_DOCS=1, a test writes them anew.
/// </summary>
internal static class GeneratedTable
{
    /// <param name="heading">The table's first line, by which it is found.</param>
    /// <param name="section">The line after which to look, where a page has several such tables.</param>
    public static void Check(string page, string heading, IEnumerable<string> rows, string? section = null)
    {
        var path = Path.Combine(Peer.Repository, "docs", page);
        var lines = File.ReadAllLines(path);
        Assert.Contains(heading, lines);

        var first = Array.IndexOf(lines, heading, section is null ? 0 : Array.IndexOf(lines, section)) + 2;
        string[] fresh = [.. lines[..first], .. rows, .. lines[first..].SkipWhile(line => line.StartsWith('|'))];
        if (Environment.GetEnvironmentVariable("TSB_WRITE_DOCS") == "1")
            File.WriteAllText(path, $"{string.Join('\n', fresh)}\n");
        else
            Assert.True(fresh.SequenceEqual(lines), $"docs/{page} is stale. Run this test with TSB_WRITE_DOCS=1.");
    }
}
