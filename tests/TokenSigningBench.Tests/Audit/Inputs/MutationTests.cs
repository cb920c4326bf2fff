using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Diagnostics.Reports;
using TokenSigningBench.Tests.Audit.Rules;

namespace TokenSigningBench.Tests.Audit.Inputs;

public sealed partial class MutationTests
{
    private static readonly Dictionary<string, Func<byte[]>> Seeds = new()
    {
        ["pfx"] = () => Samples.Pfx(),
        ["certificate"] = () => Samples.Certificate().RawData,
        ["encrypted key"] = () =>
            StandInKeys
                .Create(2048)
                .ExportEncryptedPkcs8PrivateKey(
                    Samples.Password,
                    new(System.Security.Cryptography.PbeEncryptionAlgorithm.Aes128Cbc, new("SHA256"), 5)
                ),
        ["pem"] = () =>
            Encoding.UTF8.GetBytes(Samples.PrivatePem() + "\n" + Samples.Certificate().ExportCertificatePem()),
        ["base64"] = () => Encoding.UTF8.GetBytes(Convert.ToBase64String(Samples.Certificate().RawData)),
        ["jwks and token"] = () => Encoding.UTF8.GetBytes($"{Samples.Token()}\n\n{Samples.Jwks()}"),
        ["duende"] = () => Encoding.UTF8.GetBytes(Samples.DuendeKey()),
        ["realm"] = () => Encoding.UTF8.GetBytes(Samples.Realm(policy: "hashAlgorithm(pbkdf2) and hashIterations(20)")),
        ["sql"] = () =>
            Encoding.UTF8.GetBytes(
                $"CREATE TABLE `u` (`id` int, `password` text);\nINSERT INTO `u` VALUES (1,'{Samples.Bcrypt}'),(2,NULL);\nCOPY u (id, password) FROM stdin;\n3\t{Samples.Identity()}\n\\.\n"
            ),
        ["ldif"] = () =>
            Encoding.UTF8.GetBytes(
                $"version: 1\n\ndn: uid=a,dc=b\nuserPassword: {{CRYPT}}{Samples.Bcrypt}\n\ndn: uid=c,dc=b\nuserPassword:: e1NTSEF9QUFBQUFBQUFB\n QUFBQUFBQUFBQUFBQUFBQUFBQUFBQUE=\n"
            ),
        ["yaml"] = () => Encoding.UTF8.GetBytes(RealmReadingTests.Yaml),
        ["xml"] = () => Encoding.UTF8.GetBytes(StandInKeys.Create(2048).ToXmlString(includePrivateParameters: false)),
        ["table"] = () =>
            Encoding.Unicode.GetBytes(
                $"\ufeffid,hash\n1,{Samples.Identity()}\n2,{Samples.Bcrypt}\n3,\"$argon2id$v=19$m=64,t=2,p=1$c2FsdA$AAAAAAAAAAAAAAAAAAAAAA\"\n4,scrypt$16$s$8$1$AAAAAAAAAAAAAAAAAAAAAA"
            ),
    };

    public static TheoryData<string> Names => [.. Seeds.Keys];

    [Theory(Timeout = 900_000)]
    [MemberData(nameof(Names))]
    public async Task A_mutated_input_gives_a_result_or_a_clean_error_and_no_secret(string name) =>
        await Task.Run(
            () =>
            {
                foreach (var mutated in Mutations.Of(Seeds[name](), 250))
                {
                    var setup = Samples.Read([mutated]);
                    var result = RuleTests.Diagnose(new(setup) { ObservedMs = 500 });
                    var printed = Json.Write(result) + MarkdownRenderer.Render(DiagnosisReport.Build(result));

                    Assert.True(setup.Inputs[0].Holds is not null || setup.Inputs[0].Error is not null);
                    Assert.DoesNotMatch(Material(), printed);
                    Assert.DoesNotContain(Samples.Password, printed);
                }
            },
            TestContext.Current.CancellationToken
        );

    [Theory]
    [InlineData("Staff\nuser;password\nalice;\"a;b\"\nbob;c\n")]
    [InlineData(
        """{"users":[{"username":"a","credentials":[{"type":"password","value":"b"}]}],"clients":[{"clientId":"c","secret":"d","redirectUris":["http://a/b"]}]}"""
    )]
    public void A_mutated_file_of_accounts_gives_accounts_or_a_clean_error(string seed)
    {
        using var temp = new TempFolder();
        foreach (var mutated in Mutations.Of(Encoding.UTF8.GetBytes(seed), 250))
        {
            var error = Record.Exception(() =>
                AccountFile.Read(temp.Write("accounts", mutated), CancellationToken.None)
            );

            Assert.True(error is null or TokenSigningBench.Common.InputException, $"{error}");
        }
    }

    [GeneratedRegex("[A-Za-z0-9+/_]{50}")]
    private static partial Regex Material();
}
