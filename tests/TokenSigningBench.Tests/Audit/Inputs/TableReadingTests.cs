using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using Microsoft.Data.Sqlite;
using TokenSigningBench.Audit.Inputs;

namespace TokenSigningBench.Tests.Audit.Inputs;

public sealed class TableReadingTests
{
    private const string Unreadable = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";

    private static readonly (string? Value, string? Scheme)[] Passwords =
    [
        (Samples.Identity(), "pbkdf2-sha512"),
        (Samples.Bcrypt, "bcrypt"),
        ("$argon2id$v=19$m=64,p=1,t=2$c2FsdA$AAAAAAAAAAAAAAAAAAAAAA", "argon2id"),
        ("{noop}it's", "plaintext"),
        (Unreadable, null),
        (null, null),
    ];

    [Theory]
    [InlineData(1, 5, 0)]
    [InlineData(2, 40, 0)]
    [InlineData(3, 40, 10)]
    [InlineData(4, 1000, 0)]
    [InlineData(5, 100, 44_000)]
    public void One_table_gives_one_answer_in_every_container_and_at_any_size(int seed, int users, int padding)
    {
        var random = new Random(seed);
        var chosen = random.GetItems(Passwords, users).Append(Passwords[0]).ToList();
        string[] names =
        [
            "Id",
            random.GetItems(["PasswordHash", "password", "PASSWORD_HASH", "HashedPassword"], 1)[0],
            "Note",
            "OldPasswordHash",
        ];
        int[] order = [0, 1, 2, 3];
        random.Shuffle(order);
        var pem = Samples.Certificate().ExportCertificatePem();
        var rows = chosen.Select(
            (password, id) =>
                new[]
                {
                    $"{id}",
                    password.Value,
                    id == users ? pem : $"O'Neil, {new string('.', padding)}",
                    Samples.Bcrypt,
                }
        );
        var table = new TableContainers(
            [.. order.Select(i => names[i])],
            [.. rows.Select(row => order.Select(i => row[i]).ToArray())]
        );
        var ldif = chosen.Select(password =>
            $"dn: uid=a\ndescription: {new string('.', padding)}\n{(password.Value is null ? "" : $"userPassword: {password.Value}\n")}\n"
        );
        var counts = chosen
            .Select(password => password.Scheme)
            .OfType<string>()
            .CountBy(scheme => scheme)
            .Select(pair => $"{pair.Key}×{pair.Value}");
        var expected =
            $"{string.Join(' ', counts.Order())}, {chosen.Count(password => password.Value == Unreadable)} unread, keys RSA-2048";

        Assert.All(
            table.Files().Append((Name: "ldif", File: Encoding.UTF8.GetBytes(string.Concat(ldif) + pem))),
            saved => Assert.Equal($"{saved.Name}: {expected}", $"{saved.Name}: {Describe(Samples.Read([saved.File]))}")
        );
    }

    [Theory]
    [InlineData(2)]
    [InlineData(8000)]
    public void Loose_tokens_hashes_and_a_certificate_read_alike_at_any_size(int tokens)
    {
        var text =
            $"{Samples.Bcrypt}\n{string.Concat(Enumerable.Repeat(Samples.Token(3072) + "\r\n", tokens))}{Samples.Certificate().ExportCertificatePem()}\n{Samples.Bcrypt}\n";

        Assert.Equal("bcrypt×2, 0 unread, keys RSA-2048 RSA-3072", Describe(Samples.Read(text)));
    }

    [Fact]
    public void A_certificate_between_a_dumps_statements_is_read()
    {
        var commented = "-- " + Samples.Certificate().ExportCertificatePem().Replace("\n", "\n-- ");
        var insert =
            $"INSERT [dbo].[Users] ([Id], [PasswordHash]) VALUES (CAST(N'1' AS Int), N'{Samples.Bcrypt}')\nGO\n";

        Assert.Equal("bcrypt×2, 0 unread, keys RSA-2048", Describe(Samples.Read($"{insert}{commented}\n{insert}")));
    }

    [Fact]
    public void Only_the_passwords_of_keycloaks_credential_table_count()
    {
        var secret = JsonSerializer.Serialize(new { value = new byte[64], salt = new byte[16] });
        const string Data = """{"hashIterations":27500,"algorithm":"pbkdf2-sha256","additionalParameters":{}}""";
        var table = new TableContainers(
            ["ID", "CREDENTIAL_DATA", "TYPE", "SECRET_DATA"],
            [
                ["1", Data, "password", secret],
                ["2", Data, "password-history", secret],
                ["3", """{"subType":"totp","digits":6}""", "otp", """{"value":"ABCD"}"""],
                ["4", Data.Replace("pbkdf2-sha256", "custom"), "password", secret],
            ]
        );

        Assert.All(
            WithAndWithoutHeader(table),
            setup =>
                Assert.Equal(
                    ("pbkdf2-sha256×1, 1 unread, keys ", 64),
                    (Describe(setup), setup.Hashes.Keys.Single().DerivedBytes)
                )
        );
    }

    [Fact]
    public void Every_key_of_duendes_table_is_read()
    {
        using var ecdsa = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var ec = JsonSerializer.Serialize(
            new
            {
                ecdsa.ExportParameters(includePrivateParameters: true).D,
                Id = "two",
                Algorithm = "ES256",
            }
        );
        var rsa = JsonElement.Parse(Samples.DuendeKey()).GetProperty("Data").GetString();
        var table = new TableContainers(
            ["Id", "Data", "DataProtected"],
            [
                ["1", rsa, "0"],
                ["2", ec, "0"],
            ]
        );

        Assert.All(
            WithAndWithoutHeader(table),
            setup =>
                Assert.Equal(
                    ["PS256 True", "ES256 True"],
                    setup.Keys.Select(key => $"{key.Algorithms[0]} {key.HasPrivateKey}")
                )
        );
    }

    [Fact]
    public void Client_secrets_are_not_passwords()
    {
        var table = new TableContainers(
            ["Id", "ClientSecret", "ClientType"],
            [
                ["1", Samples.Identity(), "confidential"],
                ["2", null, "public"],
            ]
        );

        Assert.All(
            WithAndWithoutHeader(table),
            setup => Assert.Equal((", 0 unread, keys ", 1), (Describe(setup), setup.ClientSecrets.Values.Sum()))
        );
    }

    [Fact]
    public void A_database_in_use_gives_its_live_rows_and_is_left_as_it_was()
    {
        using var temp = new TempFolder();
        var table = new TableContainers(
            ["Id", "PasswordHash"],
            [
                ["1", Samples.Identity()],
                ["2", Samples.Bcrypt],
            ]
        );
        using var connection = table.Sqlite(temp["app.db"], "WAL");
        using var delete = new SqliteCommand("PRAGMA wal_checkpoint; DELETE FROM t WHERE Id = '2'", connection);
        delete.ExecuteNonQuery();
        string[] Files() =>
            [
                .. Directory
                    .GetFiles(temp.Root)
                    .Order()
                    .Select(file => $"{file} {new FileInfo(file).Length} {File.GetLastWriteTimeUtc(file):O}"),
            ];
        var before = Files();

        var setup = InputReader.Read(InputSource.FromPath(temp.Root), new(), TestContext.Current.CancellationToken);

        Assert.Equal("pbkdf2-sha512×1, 0 unread, keys ", Describe(setup));
        Assert.Equal(before, Files());
    }

    private static IEnumerable<Setup> WithAndWithoutHeader(TableContainers table) =>
        [
            .. table.Files().Select(saved => Samples.Read([saved.File])),
            Samples.Read(table.Texts["csv"].Split('\n', 2)[1]),
            Samples.Read(table.Texts["tsv"].Split('\n', 2)[1]),
        ];

    private static string Describe(Setup setup) =>
        $"{string.Join(' ', setup.Hashes.Select(pair => $"{pair.Key.Scheme}×{pair.Value}").Order())}, {setup.Inputs[0].UnreadRows} unread, "
        + $"keys {string.Join(' ', setup.Keys.Select(key => key.Spec))}{setup.Inputs[0].Error}";
}
