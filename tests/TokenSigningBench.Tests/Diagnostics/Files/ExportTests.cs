using System.Text.Json;

namespace TokenSigningBench.Tests.Diagnostics.Files;

public sealed class ExportTests
{
    private const string Authenticate = "/realms/mallory/login-actions/authenticate";

    [Fact]
    public async Task Keycloaks_hash_is_named_and_a_gateway_does_not_count_twice()
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span("c", "b", "Argon2PasswordHashProvider.verify", 1, 10, 1500),
                Span("d", "b", "mallory", 3, 1510, 4, ("db.system", "redis"), ("db.statement", "GET mallory")),
                Span("e", "b", "send", 3, 1520, 9000, ("url.full", "https://mail.example/send")),
                Span("b", "a", "POST", 2, 5, 1530, ("http.request.method", "POST"), ("url.path", Authenticate)),
                Span(
                    "a",
                    "",
                    "POST",
                    2,
                    0,
                    1540,
                    ("http.method", "POST"),
                    ("http.target", Authenticate + "?code=mallory")
                )
            )
        );

        Assert.Equal(["password-hash measured: Argon2PasswordHashProvider.verify"], found.Causes);
        Assert.Equal(1530, (double)found.Json["inside"]!["loginMs"]!);
        Assert.DoesNotContain("mallory", found.Everything);
    }

    [Fact]
    public async Task Time_in_a_step_with_no_children_is_placed_but_not_explained()
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span("a", "", "POST", 2, 0, 900, ("http.request.method", "POST"), ("url.path", "/connect/token")),
                Span("b", "a", "DefaultTokenService.CreateIdentityToken", 1, 10, 850)
            )
        );

        Assert.Equal("unexplained measured: DefaultTokenService.CreateIdentityToken", found.Causes[0]);
        Assert.Empty(found.Json["ruledOut"]!.AsArray());
    }

    [Theory]
    [InlineData("DNS lookup hr.example", "", "network")]
    [InlineData("TLS client handshake hr.example", "", "network")]
    [InlineData("KMS.Sign", "", "remote-signer")]
    [InlineData("AgroalDataSource.getConnection", "postgresql", "connection-pool")]
    public async Task Setting_up_a_connection_and_signing_elsewhere_are_no_calls_or_queries(
        string name,
        string system,
        string id
    )
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span("a", "", "POST", 2, 0, 900, ("http.request.method", "POST"), ("url.path", "/connect/token")),
                Span("b", "a", name, 3, 10, 850, system.Length > 0 ? [("db.system", system)] : [])
            )
        );

        Assert.Equal(id, (string?)found.First["id"]);
    }

    [Fact]
    public async Task A_wait_for_an_argon2_slot_is_no_hash()
    {
        object[] Login(int number, long ms) =>
            [
                Span(
                    $"a{number}",
                    "",
                    "POST",
                    2,
                    9000 * number,
                    ms + 20,
                    ("http.request.method", "POST"),
                    ("url.path", Authenticate)
                ),
                Span($"b{number}", $"a{number}", "Argon2PasswordHashProvider.encode", 1, (9000 * number) + 10, ms),
            ];
        var found = await Diagnosed.Of(Otlp([.. Login(0, 60), .. Login(1, 1500), .. Login(2, 1500)]));

        Assert.Equal(["queueing estimated: Argon2PasswordHashProvider.encode"], found.Causes);
    }

    [Fact]
    public async Task A_span_with_no_times_is_counted_as_lost()
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span("a", "", "GET", 2, 0, 9),
                new
                {
                    traceId = "1",
                    spanId = "b",
                    name = "POST",
                }
            )
        );

        Assert.Equal(1, (int)found.Json["coverage"]![0]!["lostRequests"]!);
    }

    [Fact]
    public async Task A_request_that_threw_and_has_no_status_code_failed()
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span(
                    "a",
                    "",
                    "POST",
                    2,
                    0,
                    9,
                    ("http.request.method", "POST"),
                    ("url.path", "/login"),
                    ("error.type", "X")
                )
            )
        );

        Assert.Equal(1, (int)found.Json["logins"]!["failed"]!);
    }

    [Fact]
    public async Task An_export_with_no_whole_span_is_refused()
    {
        using var folder = new TempFolder();

        (await Tsb.Run("diagnose", folder.Write("empty.json", Otlp()))).AssertRefused("no span");
        (await Tsb.Run("diagnose", folder.Write("cut.json", Otlp(Span("a", "", "GET", 2, 0, 1))[..^19]))).AssertRefused(
            "cut off"
        );
    }

    [Theory]
    [InlineData("otlp")]
    [InlineData("zipkin")]
    [InlineData("har")]
    public async Task An_export_that_is_cut_off_gives_what_it_has_and_is_not_healthy(string form)
    {
        var whole = new Traffic(
            Enumerable.Range(0, 9).SelectMany(minute => Visit.Login(Visit.Monday.AddMinutes(minute)))
        ).As(form);

        var found = await Diagnosed.Of(whole[..^40]);

        Assert.Equal(("unknown", 26), ((string?)found.Json["health"], (int)found.Json["coverage"]![0]!["requests"]!));
        Assert.Contains("is cut off", found.Text);
    }

    [Fact]
    public async Task A_statement_that_outlives_a_request_that_was_given_up_has_the_requests_time()
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span(
                    "a",
                    "",
                    "POST",
                    2,
                    0,
                    5000,
                    ("http.method", "POST"),
                    ("url.path", Authenticate),
                    ("http.status_code", "499")
                ),
                Span("b", "a", "SELECT", 3, 100, 60_000, ("db.statement", "SELECT a FROM Orders"))
            )
        );

        Assert.Equal(("slow-query", 4900), ((string?)found.First["id"], (double)found.First["ms"]!));
        Assert.Contains("lock", (string?)found.First["fix"]);
    }

    [Fact]
    public async Task A_check_of_a_password_is_the_hash_but_for_its_children()
    {
        var found = await Diagnosed.Of(
            Otlp(
                Span(
                    "a",
                    "",
                    "POST",
                    2,
                    0,
                    1020,
                    ("http.method", "POST"),
                    ("url.path", Authenticate),
                    ("http.status_code", "302")
                ),
                Span("b", "a", "PasswordCredentialProvider.isValid", 1, 10, 1000),
                Span("c", "b", "SELECT", 3, 10, 300, ("db.statement", "SELECT a FROM CREDENTIAL"))
            )
        );

        Assert.Equal(
            [("password-hash", 700), ("slow-query", 300)],
            found.Json["causes"]!.AsArray().Select(cause => ((string)cause!["id"]!, (double)cause["ms"]!))
        );
    }

    [Theory]
    [InlineData("authorization_code", 1)]
    [InlineData("client_credentials", 0)]
    public async Task Keycloaks_event_gives_the_reason_and_the_grant(string grant, int failedLogins)
    {
        var logins = Enumerable
            .Range(0, 6)
            .Select(number =>
                Span(
                    $"a{number}",
                    "",
                    "POST",
                    2,
                    1000 * number,
                    50,
                    ("http.method", "POST"),
                    ("url.path", Authenticate),
                    ("http.status_code", "302")
                )
            );
        var token = JsonSerializer.SerializeToNode(
            Span(
                "t",
                "",
                "POST",
                2,
                9000,
                5,
                ("http.method", "POST"),
                ("url.path", "/realms/a/protocol/openid-connect/token"),
                ("http.status_code", "401")
            )
        )!;
        var attributes = Attributes(("kc.eventError", "invalid_client_credentials"), ("kc.details.grant_type", grant));
        token["events"] = JsonSerializer.SerializeToNode(new[] { new { name = "CODE_TO_TOKEN_ERROR", attributes } });

        var found = await Diagnosed.Of(Otlp([.. logins, token]));

        // A service's wrong secret keeps no person out.
        Assert.Equal(
            failedLogins,
            found.Causes.Count(cause => cause.StartsWith("client-secret", StringComparison.Ordinal))
        );
        Assert.Equal(failedLogins, (int)found.Json["logins"]!["failed"]!);
    }

    [Theory]
    [InlineData(
        "GET",
        "/connect/authorize",
        302,
        "https://app.example/signin-oidc?error=invalid_scope&state=mallory",
        null,
        "scope-not-allowed"
    )]
    [InlineData("POST", "/connect/token", 400, "", """{"error":"invalid_client"}""", "client-secret")]
    public async Task A_hars_oauth_error_is_the_cause(
        string method,
        string path,
        int status,
        string redirectURL,
        string? text,
        string id
    )
    {
        var request = new
        {
            method,
            url = $"https://id.example{path}",
            postData = new { text = "grant_type=authorization_code&code=mallory" },
        };
        var entry = new
        {
            time = 20,
            request,
            response = new
            {
                status,
                redirectURL,
                content = new { text },
            },
        };

        var found = await Diagnosed.Of(JsonSerializer.Serialize(new { log = new { entries = new[] { entry } } }));

        Assert.Equal((id, 1), ((string?)found.First["id"], (int)found.Json["logins"]!["failed"]!));
        Assert.DoesNotContain("mallory", found.Everything);
    }

    private static IEnumerable<object> Attributes(params (string Key, string Value)[] tags) =>
        tags.Select(tag => new { key = tag.Key, value = new { stringValue = tag.Value } });

    private static string Otlp(params object[] spans) =>
        JsonSerializer.Serialize(new { resourceSpans = new[] { new { scopeSpans = new[] { new { spans } } } } });

    private static object Span(
        string id,
        string parent,
        string name,
        int kind,
        long startMs,
        long ms,
        params (string Key, string Value)[] tags
    ) =>
        new
        {
            traceId = "1",
            spanId = id,
            parentSpanId = parent,
            name,
            kind,
            startTimeUnixNano = $"{(1_772_438_400_000 + startMs) * 1_000_000}",
            endTimeUnixNano = $"{(1_772_438_400_000 + startMs + ms) * 1_000_000}",
            attributes = Attributes(tags),
        };
}
