namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>Exceptions alone, as people paste them: with no request, no time and often no type.</summary>
public sealed class PastedExceptionTests
{
    private const string Caller = "\n   at Shop.Orders.LoadAsync()";

    [Theory]
    [InlineData("Microsoft.Data.SqlClient.SqlException (0x80131904): Execution Timeout Expired.", "slow-query")]
    [InlineData(
        "MySqlConnector.MySqlException (0x80004005): The Command Timeout expired before the operation completed.",
        "slow-query"
    )]
    [InlineData("Npgsql.PostgresException: 40P01: deadlock detected", "slow-query")]
    [InlineData(
        "System.TimeoutException: Timeout during reading attempt\n   at Npgsql.Internal.NpgsqlConnector.Authenticate()",
        "network"
    )]
    [InlineData("Timeout performing GET (5000ms), WORKER: (Busy=7,Free=32760,Min=1000,Max=32767)", "outgoing-call")]
    [InlineData("4.4.2 Error: timeout exceeded\n   at MailKit.Net.Smtp.SmtpClient.SendAsync()", "outgoing-call")]
    [InlineData(
        "System.IO.IOException: IDX20804: Unable to retrieve document\n ---> Name does not resolve (login.example:443)",
        "network"
    )]
    public async Task A_wait_is_named_with_its_caller(string text, string id)
    {
        var found = await Diagnosed.Of(text + Caller);

        Assert.Equal(id, (string?)found.First["id"]);
        Assert.Contains("Orders.LoadAsync", $"{found.First["where"]}");
    }

    [Theory]
    [InlineData("   at System.Linq.Enumerable.First()" + Caller)]
    [InlineData("操作超时\n   在 System.Linq.Enumerable.First()\n   在 Shop.Orders.LoadAsync(String id)")]
    [InlineData("InvalidOperationException: No.\nSystem.Linq.Enumerable.First()\nShop.Orders.LoadAsync(string id)")]
    [InlineData("[FormatException (0x80004005): No.]\n   Shop.Orders.LoadAsync(String id) +392")]
    [InlineData("System.FormatException:\n   at Shop.Orders+<LoadAsync>d__1.MoveNext (Shop, Version=1.0.0.0)")]
    [InlineData("System.FormatException: No.\n   at Shop.Orders.<>c.<LoadAsync>b__1_2(String id)")]
    [InlineData("java.lang.NullPointerException: No.\n\tat com.shop.Orders.LoadAsync(Orders.java:7)")]
    [InlineData(
        """{"@t":"2026-03-02T08:00:00Z","@m":"No","@x":"System.FormatException: No.\n   at Shop.Orders.LoadAsync()\n   at Sh"""
    )]
    public async Task An_unknown_exception_has_its_place_in_any_form(string text) =>
        Assert.StartsWith(
            "logged-error measured: Orders.LoadAsync (line ",
            Assert.Single((await Diagnosed.Of(text)).Causes)
        );

    [Fact]
    public async Task Syslogs_lines_are_one_exception()
    {
        string[] lines =
        [
            "Npgsql.NpgsqlException: The connection pool has been exhausted",
            "---> System.TimeoutException: No.",
            "at Shop.Orders.LoadAsync()",
        ];
        var found = await Diagnosed.Of(string.Join('\n', lines.Select(line => $"Apr 11 03:51:20 web1 shop: {line}")));

        Assert.Equal(["connection-pool measured: the database, from Orders.LoadAsync (line 1)"], found.Causes);
        Assert.Empty(found.Json["findings"]!.AsArray());
    }
}
