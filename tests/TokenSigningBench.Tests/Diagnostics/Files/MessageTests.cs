using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Diagnostics.Reports;

namespace TokenSigningBench.Tests.Diagnostics.Files;

public sealed class MessageTests
{
    [Fact]
    public void Each_sample_of_the_catalogue_gets_its_own_entry_and_a_fix()
    {
        var reader = new MessageReader();

        Assert.All(
            KnownMessage.All,
            entry =>
            {
                Assert.Equal(entry.Sample, reader.Read(Level.Information, null, entry.Sample)?.Message.Known?.Sample);
                Assert.NotNull(entry.Fix ?? CauseType.Of(entry)?.Fix);
            }
        );
    }

    [Fact]
    public async Task Each_sample_is_the_answer_when_it_is_pasted_alone()
    {
        using var folder = new TempFolder();
        var wrong = new List<string>();
        foreach (var entry in KnownMessage.All.Where(entry => entry.At is null))
        {
            var run = await Tsb.RunInvented("diagnose", folder.Write("pasted.txt", entry.Sample), "--json");
            if (run.Exit != 0 || (string?)run.Json["causes"]?.AsArray().FirstOrDefault()?["id"] != entry.Id)
                wrong.Add(entry.Sample);
        }

        Assert.True(wrong.Count == 0, string.Join('\n', wrong));
    }

    // Each stands among the ordinary noise of a server whose other logins succeed.
    [Theory]
    [InlineData(
        "ERR",
        "Invalid redirect_uri: https://a/cb\nTIME [ERR] Request validation failed",
        400,
        "Invalid redirect_uri"
    )]
    [InlineData("ERR", "Invalid authorization code{\"code\":\"a1\"}", 400, "Invalid authorization code")]
    [InlineData(
        "DBG",
        "User cannot sign in without a confirmed account.",
        200,
        "cannot sign in without a confirmed account"
    )]
    [InlineData("WRN", "type=\"LOGIN_ERROR\", clientId=\"a\", error=\"cookie_not_found\"", 400, "cookie_not_found")]
    [InlineData(
        "INF",
        "Failure message: IDX10222: Lifetime validation failed. The token is not yet valid.",
        500,
        "IDX10222"
    )]
    [InlineData(
        "ERR",
        "Failed\nSystem.Exception: Remote login.\n ---> System.Exception: Correlation failed.",
        500,
        "Correlation failed"
    )]
    [InlineData(
        "ERR",
        "Uncaught\norg.a.ModelException: Failed\nCaused by: a.b.OptimisticLockException: Row was updated",
        500,
        "Row was updated"
    )]
    [InlineData(
        "INF",
        "The response was returned as a JSON document: {\n  \"error\": \"invalid_client\"\n}.",
        400,
        "invalid_client"
    )]
    public void With_no_catalogue_the_message_that_goes_with_the_failures_still_leads(
        string level,
        string said,
        int status,
        string shown
    )
    {
        var log =
            from turn in Enumerable.Range(10, 40)
            let time = $"2026-03-02 08:{turn}:00.000"
            let isBad = turn > 14
            select $"""
                {time} [INF] Request starting HTTP/1.1 POST https://a/Account/Login - - -
                {time} [WRN] Failed to determine the https port for redirect.
                {(isBad ? $"{time} [{level}] {said.Replace("TIME", time)}" : "")}
                {time} [INF] Request finished HTTP/1.1 POST https://a/Account/Login - {(isBad ? status : 302)} - - 9.5ms
                """;
        var recordings = new Recordings(new([]), catalogue: []);

        recordings.Read(
            InputSource.FromText("app.log", string.Join('\n', log)),
            new(),
            TestContext.Current.CancellationToken
        );
        var judgement = Judgement.Of(recordings.ToEvidence(), recordings.Messages, Thresholds.Default);
        var first = Wording.Of(judgement, Thresholds.Default, recordings.Users).Causes[0];

        Assert.Equal("logged-error", first.Id);
        Assert.StartsWith("35 of 40 logins", first.Message);
        Assert.Contains(shown, first.Message);
    }

    [Theory]
    [InlineData("Invalid redirect_uri: https://shop.example/cb", "Invalid redirect_uri: …")]
    [InlineData(
        "The specified 'redirect_uri' is not valid for 'portal'.",
        "The specified redirect_uri is not valid for …."
    )]
    [InlineData(
        "IDX10205: Issuer validation failed. Issuer: 'http://a'.",
        "IDX10205: Issuer validation failed. Issuer: …."
    )]
    [InlineData("42P01: relation \"Users\" does not exist", "42P01: relation … does not exist")]
    [InlineData(
        "type=\"LOGIN_ERROR\", realmId=\"a\", error=\"invalid_code\", username=\"mark\"",
        "type: LOGIN_ERROR, error: invalid_code"
    )]
    [InlineData(
        "type=LOGIN_ERROR, realmId=a, error=invalid_code, username=mark",
        "type: LOGIN_ERROR, error: invalid_code"
    )]
    [InlineData(
        "{\n \"error\": \"invalid_grant\",\n \"code\": \"first\",\n \"error_uri\": \"https://a/errors/ID2010\"\n}",
        "error: invalid_grant, error_uri: ID2010"
    )]
    [InlineData("Cannot use Server=main;User Id=admin;Password=open the file;Pooling=true", "Cannot use User")]
    public void A_wording_keeps_its_words_and_codes_and_loses_its_values(string said, string shown) =>
        Assert.Equal(shown, MessageMask.Of(said));

    [Theory]
    [InlineData("System.Exception: AADSTS700016: Application not found", "AADSTS700016")]
    [InlineData("[ERR] HTTP GET /signin-okonkwo responded 500 in 9 ms", "GET /signin-…")]
    public async Task A_code_is_shown_and_a_paths_own_word_is_not(string line, string shown) =>
        Assert.Contains(shown, (await Diagnosed.Of(line)).Text);

    [Theory]
    [InlineData(
        "System.Exception: Failed to obtain cache lock for: 'Duende.IdentityServer.Models.Resources'",
        "to fill"
    )]
    [InlineData("[ERR] Failed to find the handler in Microsoft.AspNetCore.Routing today", "Failed to find the handler")]
    public async Task A_type_that_a_message_names_is_not_its_category(string line, string shown) =>
        Assert.Contains(shown, (await Diagnosed.Of(line)).Text);

    [Fact]
    public void A_long_wording_is_cut_with_or_without_a_space() =>
        Assert.All(
            ["error,", "error ", "!"],
            word => Assert.InRange(MessageMask.Of(string.Concat(Enumerable.Repeat(word, 300))).Length, 200, 242)
        );

    [Fact]
    public async Task A_time_inside_a_pasted_message_does_not_make_its_words_a_prefix() =>
        Assert.Equal(
            ["clock-skew measured: line 1"],
            (
                await Diagnosed.Of(
                    "Failure message: IDX10222: The token is not yet valid. ValidFrom: '03/04/2025 09:21:07'."
                )
            ).Causes
        );

    [Fact]
    public async Task An_unknown_error_before_the_error_page_is_its_reason()
    {
        var found = await Diagnosed.Of(
            """
            08:00:00.000 [INF] Request starting HTTP/1.1 GET https://a/connect/authorize - - -
            08:00:00.005 [ERR] The tenant is closed
            08:00:00.009 [INF] Request finished HTTP/1.1 GET https://a/connect/authorize - 302 - - 9ms
            08:00:00.030 [INF] Request starting HTTP/1.1 GET https://a/home/error - - -
            08:00:00.034 [INF] Request finished HTTP/1.1 GET https://a/home/error - 200 - - 4ms
            """
        );

        Assert.Contains("With it, the server said: \"The tenant is closed\"", $"{found.Json["summary"]}");
    }

    [Fact]
    public async Task A_message_that_we_have_never_seen_leaks_no_value_in_any_place()
    {
        string[] values =
        [
            "okonkwo",
            "Zofia Wójcik",
            "zofia@corp.example",
            "203.0.113.77",
            "2001:db8::77",
            "+48 601 234 567",
            "eyJhbGciOiJub25lIn0.eyJzdWIiOiJ6b2ZpYSJ9.c2ln",
            "Host=db7;Username=app9;Password=Tr0ub4dor&3",
            "https://zofia:hunter2@hr.example/a?code=SplxlOBeZQ",
            "open-the-secret-file",
            "C:\\Users\\okonkwo\\key.pfx",
        ];
        string[] places =
        [
            "for {0} today",
            "for '{0}'",
            "for \"{0}\"",
            "user={0}",
            "({0})",
            "{{\"Who\":\"{0}\"}}",
            "error: {0}",
            "reason=\"{0}\"",
        ];
        var said = from place in places from value in values select string.Format(null, place, value);

        foreach (var words in said)
        {
            var found = await Diagnosed.Of(
                $"fail: Shop.Billing.Quota[7]\n      The tenant was not found {words}\n      Shop.QuotaException: It is closed {words}"
            );

            Assert.Contains("It is closed", found.Text);
            Assert.DoesNotMatch(
                "(?i)okonkwo|zofia|jcik|113|db8|601|234|567|eyJ|db7|app9|Tr0ub|hunter|Splx|secret-file",
                $"{found.Json["summary"]}{found.First}{found.Json["findings"]}"
            );
        }
    }
}
