namespace Apps.Shared;

internal static class Numbers
{
    /// <summary>
    /// Opens an INSERT with a table n of the numbers i from 1 to count, in SQL that SQLite and PostgreSQL share.
    /// </summary>
    public static string UpTo(int count) =>
        $"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count}) ";
}
