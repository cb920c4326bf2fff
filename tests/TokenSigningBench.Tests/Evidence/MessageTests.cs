using TokenSigningBench.Core.Diagnostics.Explaining;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Diagnostics.Reading;

namespace TokenSigningBench.Tests.Evidence;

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

    [Theory]
    [InlineData("Invalid redirect_uri: https://shop.example/cb", "Invalid redirect_uri: …")]
    [InlineData("The specified 'redirect_uri' is not valid for 'portal'.", "The specified redirect_uri is not valid for ….")]
    [InlineData("IDX10205: Issuer validation failed. Issuer: 'http://a'.", "IDX10205: Issuer validation failed.")]
    [InlineData("42P01: relation \"Users\" does not exist", "42P01: relation … does not exist")]
    [InlineData("type=\"LOGIN_ERROR\", realmId=\"a\", error=\"invalid_code\", username=\"mark\"", "type: LOGIN_ERROR, error: invalid_code")]
    [InlineData("type=LOGIN_ERROR, realmId=a, error=invalid_code, username=mark", "type: LOGIN_ERROR, error: invalid_code")]
    [InlineData(
        "{\n \"error\": \"invalid_grant\",\n \"code\": \"first\",\n \"error_uri\": \"https://a/errors/ID2010\"\n}",
        "error: invalid_grant, error_uri: ID2010"
    )]
    [InlineData("Cannot use Server=main;User Id=admin;Password=open the file;Pooling=true", "Cannot use User")]
    public void A_wording_keeps_its_words_and_codes_and_loses_its_values(string said, string shown) =>
        Assert.Equal(shown, MessageMask.Of(said));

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
                found.Text + found.First
            );
        }
    }
}
