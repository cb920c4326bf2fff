using System.Text.Json;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>What a query of Application Insights gives, in the portal and through its API.</summary>
public sealed class InsightsTests : IDisposable
{
    public const string Requests = """
        "timestamp [UTC]",id,name,url,success,resultCode,duration,"operation_Id","operation_ParentId",itemCount
        "9/28/2026, 10:41:01.512 AM",r2,"POST Account/Login","https://id.example/Account/Login?user=mallory",True,302,"950.5",t2,t2,10
        "9/28/2026, 10:40:01.512 AM",r1,"POST Account/Login","https://id.example/Account/Login",True,302,"950.5",t1,t1,10
        """;

    private const string Dependencies = """
        "timestamp [UTC]",id,target,type,name,data,duration,"operation_Id","operation_ParentId",itemCount
        "9/28/2026, 10:40:01.520 AM",d1,"sql.example | Shop",SQL,"SQL: sql.example | Shop","SELECT [o].[Id]
        FROM [Orders] AS [o] WHERE [o].[Name] = 'mallory'",880,t1,r1,10
        "9/28/2026, 10:41:01.520 AM",d2,"sql.example | Shop",SQL,"SQL: sql.example | Shop","SELECT [o].[Id]
        FROM [Orders] AS [o] WHERE [o].[Name] = 'mallory'",880,t2,r2,10
        """;

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task The_portals_tables_are_joined_across_files_and_a_row_has_its_weight()
    {
        var run = await Tsb.RunInvented(
            "diagnose",
            _temp.Write("a.csv", Requests),
            _temp.Write("b.csv", Dependencies),
            _temp.Write("again.csv", Requests),
            "--json"
        );

        var cause = run.Json["causes"]![0]!;
        Assert.Equal(
            ("slow-query", 880, 20),
            ((string?)cause["id"], (double)cause["ms"]!, (int)run.Json["logins"]!["count"]!)
        );
        Assert.StartsWith("2026-09-28T10:40:01", (string?)run.Json["symptoms"]![0]!["first"]);
        Assert.Contains("Orders", (string?)cause["where"]);
        Assert.DoesNotContain("mallory", run.Out);
    }

    [Fact]
    public async Task The_apis_table_gives_a_request_its_innermost_exception()
    {
        string[] columns =
        [
            "TimeGenerated",
            "Type",
            "OperationId",
            "Id",
            "ParentId",
            "Name",
            "Url",
            "ResultCode",
            "Success",
            "DurationMs",
            "Details",
        ];
        var details = JsonSerializer.Serialize(
            new object[]
            {
                new { type = "System.Exception", message = "Could not sign in" },
                new
                {
                    type = "Shop.LedgerException",
                    message = "The ledger is closed for 'mallory'",
                    parsedStack = new[] { new { method = "Shop.Ledger.Open" } },
                },
            }
        );
        object?[][] rows =
        [
            [
                "2026-09-28T10:40:01.512Z",
                "AppRequests",
                "t1",
                "r1",
                "t1",
                "POST /connect/token",
                "https://id.example/connect/token",
                "200",
                false,
                12.5,
                null,
            ],
            ["2026-09-28T10:40:01.520Z", "AppExceptions", "t1", "", "r1", "", "", "", null, null, details],
        ];

        var found = await Diagnosed.Of(
            JsonSerializer.Serialize(
                new
                {
                    tables = new[]
                    {
                        new
                        {
                            name = "PrimaryResult",
                            columns = columns.Select(name => new { name }),
                            rows,
                        },
                    },
                }
            )
        );

        Assert.Equal(
            ("logged-error measured: Ledger.Open", 1),
            (found.Causes[0], (int)found.Json["logins"]!["failed"]!)
        );
        Assert.Contains("LedgerException", (string?)found.First["message"]);
        Assert.DoesNotContain("mallory", found.Everything);
    }

    [Fact]
    public async Task A_logged_error_explains_its_request()
    {
        var found = await Diagnosed.Of(
            """
            timestamp,name,resultCode,duration,id,operation_Id,operation_ParentId,severityLevel,message
            28/09/2026 10:40:01.512,GET /connect/authorize,302,12,t1,t1,t1,,
            28/09/2026 10:40:01.520,,,,,t1,t1,3,Invalid redirect_uri: https://app.example/mallory
            """
        );

        Assert.Equal(("redirect-uri", 1), ((string?)found.First["id"], (int)found.Json["logins"]!["failed"]!));
        Assert.DoesNotContain("mallory", found.Everything);
    }

    [Fact]
    public async Task A_table_that_is_cut_off_is_a_gap_and_one_with_no_row_is_refused()
    {
        var found = await Diagnosed.Of(Requests[..^20]);

        Assert.Equal(10, (int)found.Json["logins"]!["count"]!);
        Assert.Contains("is cut off", found.Text);
        (await Tsb.Run("diagnose", _temp.Write("empty.csv", Requests.Split('\n')[0]))).AssertRefused("no row");
    }
}
