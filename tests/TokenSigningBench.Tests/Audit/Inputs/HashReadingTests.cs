using System.Text;
using System.Text.Json;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Tests.Audit.Inputs;

public sealed class HashReadingTests
{
    private const string B32 = "nYQZ+wLOQfGGBr/5n6JDxG4H7Z3cSNbgsrZxajnSqjI";

    [Theory]
    [InlineData("AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8gISIjJCUmJygpKissLS4vMA==", "pbkdf2-sha1:1000:32")]
    [InlineData("{bcrypt}" + Samples.Bcrypt, "bcrypt:5:23")]
    [InlineData("bcrypt_sha256$" + Samples.Bcrypt, "bcrypt:5:23")]
    [InlineData("argon2$argon2id$v=19$m=102400,t=2,p=8$c2FsdHNhbHQ$" + B32, "argon2id:m102400-t2-p8:32")]
    [InlineData("$argon2i$m=4096,t=3,p=1$c2FsdHNhbHQ$" + B32, "argon2i:m4096-t3-p1:32")]
    [InlineData("$scrypt$ln=16,r=8,p=1$c2FsdA$" + B32, "scrypt:ln16-r8-p1:32")]
    [InlineData("scrypt$16384$salt$8$5$" + B32 + "=", "scrypt:ln14-r8-p5:32")]
    [InlineData("{scrypt}$e0801$c2FsdA==$" + B32 + "=", "scrypt:ln14-r8-p1:32")]
    [InlineData("pbkdf2_sha256$1000000$salt$" + B32 + "=", "pbkdf2-sha256:1000000:32")]
    [InlineData("$pbkdf2$131000$c2.sdA$" + B32, "pbkdf2-sha1:131000:32")]
    [InlineData("$pbkdf2-sha512$25000$c2FsdA$" + B32 + B32, "pbkdf2-sha512:25000:64")]
    [InlineData("{PBKDF2-SHA256}10000$c2FsdA$" + B32, "pbkdf2-sha256:10000:32")]
    [InlineData(
        "{pbkdf2}0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
        "pbkdf2-sha1:185000:32"
    )]
    [InlineData("{SSHA}" + B32, "ssha::20")]
    [InlineData("$argon2id$v=19$m=65536,p=4,t=3$c2FsdHNhbHQ$" + B32, "argon2id:m65536-t3-p4:32")]
    [InlineData(
        "7D0000.AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8gISIjJCUmJygpKissLS4vMA==",
        "pbkdf2-sha1:8192000:32"
    )]
    [InlineData("{SHA}qZk+NkcGgWq6PiVxeFDCbJzQ2J0=", "sha::20")]
    [InlineData("{MD5}kAFQmDzST7DWlj99KOF/cg==", "md5::16")]
    [InlineData("{MD5}900150983cd24fb0d6963f7d28e17f72", "md5::16")]
    [InlineData("{SHA-1}{c2FsdA==}a9993e364706816aba3e25717850c26c9cd0d89d", "ssha::20")]
    [InlineData("md5$salt$900150983cd24fb0d6963f7d28e17f72", "smd5::16")]
    [InlineData("{noop}pear", "plaintext::0")]
    public void Each_spelling_is_read_alone_in_a_row_and_in_ldif(string hash, string expected)
    {
        var folded = string.Join(
            "\n ",
            Convert.ToBase64String(Encoding.UTF8.GetBytes(hash)).Chunk(60).Select(line => new string(line))
        );

        Assert.All(
            new[]
            {
                hash,
                $"\e[31m{hash}\e[0m",
                $"id,hash\n7,\"{hash}\"\n",
                JsonSerializer.Serialize(new[] { new { PasswordHash = hash } }),
                $"dn: uid=a\ncn: A\nuserPassword:: {folded}\n",
            },
            text => Assert.Equal($"{expected}×1 unread ", Describe(Samples.Read(text)))
        );
    }

    [Theory]
    [InlineData(",", "\n", "")]
    [InlineData(";", "\r\n", "\"")]
    [InlineData("\t", "\r", "")]
    [InlineData(" | ", "\n", "'")]
    public void A_table_is_counted_by_setting_whatever_its_separators(string separator, string newLine, string quote)
    {
        string[][] rows =
        [
            ["Export of users"],
            [""],
            ["Id", "PasswordHash", "Name"],
            ["1", Samples.Identity(), "Ünal"],
            ["2", "NULL", "b"],
            ["", "", ""],
            ["3", Samples.Identity(), "c"],
            ["4", Samples.Identity(10_000, prf: 1, derived: 64), "d"],
            ["5", Samples.Identity()[..30], "e"],
        ];

        var setup = Samples.Read(
            string.Join(newLine, rows.Select(row => string.Join(separator, row.Select(cell => quote + cell + quote))))
        );

        Assert.Equal("pbkdf2-sha512:100000:32×2 pbkdf2-sha256:10000:64×1 unread 9", Describe(setup));
    }

    [Fact]
    public void A_token_in_a_table_does_not_hide_its_bad_rows() =>
        Assert.Equal(
            "bcrypt:5:23×2 unread 3",
            Describe(Samples.Read($"hash,note\n{Samples.Bcrypt},{Samples.Token()},\nbad,\n{Samples.Bcrypt},\n"))
        );

    [Fact]
    public void A_wrapped_hash_keeps_its_length() =>
        Assert.Equal(
            "pbkdf2-sha512:100000:32×1 unread ",
            Describe(Samples.Read(Samples.Identity().Insert(76, "\r\n")))
        );

    [Fact]
    public void Only_the_first_twenty_bad_rows_are_listed()
    {
        var input = Samples.Read(Samples.Bcrypt + string.Concat(Enumerable.Repeat("\n1,bad", 30))).Inputs[0];

        Assert.Equal((30, 20), (input.UnreadRows, input.UnreadLines.Count));
    }

    [Theory]
    [InlineData(3)]
    [InlineData(40_000)]
    public void A_realm_gives_its_hashes_signer_and_policy_whether_or_not_it_is_streamed(int users)
    {
        var setup = Samples.Read(Samples.Realm(users));

        Assert.Equal($"pbkdf2-sha256:27500:64×{users} unread ", Describe(setup));
        Assert.Equal([(2048, true), (4096, false)], setup.Keys.Select(key => (key.Spec.Bits, key.Signs!.Value)));
        Assert.Equal(
            new Realm(
                "test",
                "24.0.1",
                Pbkdf2Scheme.Sha512.At(210_000) with
                {
                    DerivedBytes = 64,
                },
                PolicyIsDefault: true
            ),
            Assert.Single(setup.Realms)
        );
        Assert.Contains("cut off", Samples.Read(Samples.Realm(users)[..^2000]).Inputs[0].Error);
        Assert.Empty(Samples.Read(Samples.Realm(users)[..^2000]).Hashes);
    }

    // The row's odd length puts a CRLF across every possible edge of a block.
    [Fact]
    public void A_large_table_is_streamed_and_keeps_its_line_numbers() =>
        Assert.Equal(
            "bcrypt:5:23×80000 unread 80001",
            Describe(Samples.Read(string.Concat(Enumerable.Repeat($"10,{Samples.Bcrypt}\r\n", 80_000)) + "11,bad"))
        );

    [Theory]
    [InlineData("utf-8", "a byte order mark")]
    [InlineData("utf-16", "UTF-16")]
    [InlineData("utf-16BE", "UTF-16")]
    [InlineData("utf-32", "UTF-32")]
    public void A_byte_order_mark_is_read_and_reported_in_small_and_streamed_inputs(string name, string reported)
    {
        var encoding = Encoding.GetEncoding(name);
        foreach (var rows in new[] { 2, 80_000 })
        {
            var hashes = Enumerable.Repeat(Samples.Bcrypt, rows).ToList();
            foreach (var text in new[] { string.Join('\n', hashes), JsonSerializer.Serialize(hashes) })
            {
                var setup = Samples.Read([
                    [.. encoding.Preamble, .. encoding.GetBytes(text)],
                ]);

                Assert.Equal($"bcrypt:5:23×{rows} unread ", Describe(setup));
                Assert.Equal([reported], setup.Inputs[0].Normalised);
            }
        }
    }

    private static string Describe(Setup setup) =>
        string.Concat(
            setup.Hashes.Select(pair =>
                $"{pair.Key.Scheme}:{PasswordSchemes.Get(pair.Key.Scheme).FormatCost(pair.Key)}:{pair.Key.DerivedBytes}×{pair.Value} "
            )
        ) + $"unread {string.Join(',', setup.Inputs[0].UnreadLines)}";
}
