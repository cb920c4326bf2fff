using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Crypto.Passwords;

public sealed class SchemeContractTests
{
    public static TheoryData<string> Schemes => [.. PasswordSchemes.All.Select(scheme => scheme.Name)];

    [Theory]
    [MemberData(nameof(Schemes))]
    public void Every_scheme_keeps_the_contract(string name)
    {
        var scheme = PasswordSchemes.Get(name);
        var example = PasswordSchemes.ParseSetting("--hash", scheme.CostSyntax.Split(' ')[0]);
        var small = scheme.Shrink(example, 1000);

        Assert.Equal(example, scheme.ParseCost(scheme.FormatCost(example)));
        Assert.InRange(scheme.Work(small), 1, Math.Max(1, scheme.Work(example) / 4));
        Assert.Equal(example, scheme.Shrink(example, double.MaxValue));
        Assert.False(Owasp.IsMet(small));
        Assert.All(Owasp.For(name), minimum => Assert.True(Owasp.IsMet(minimum)));
        Assert.All(
            scheme.Implementations,
            implementation =>
            {
                var known = scheme.KnownAnswer;
                Assert.Equal(
                    known.Hex,
                    Convert.ToHexStringLower(implementation.Derive(known.Setting, known.Password, known.Salt))
                );
                scheme.Check(implementation, small, SampleCredentials.Password, scheme.SampleSalt);
            }
        );
    }

    [Theory]
    [InlineData("id")]
    [InlineData("i")]
    [InlineData("d")]
    public void The_argon2_answers_are_the_reference_programs(string type) =>
        Assert.Equal(
            PasswordSchemes.Get($"argon2{type}").KnownAnswer.Hex,
            Peer.Run("argon2", ["a benchmark salt", $"-{type}", "-k", "64", "-t", "2", "-p", "1", "-r"], "password")
                .Trim()
        );

    [Fact]
    public void The_scrypt_answer_is_openssls() =>
        Assert.Equal(
            ScryptScheme.Instance.KnownAnswer.Hex,
            Peer.OpenSsl(
                    "kdf",
                    "-keylen",
                    "32",
                    "-kdfopt",
                    "pass:password",
                    "-kdfopt",
                    "salt:a benchmark salta benchmark salt",
                    "-kdfopt",
                    "n:16",
                    "-kdfopt",
                    "r:8",
                    "-kdfopt",
                    "p:2",
                    "SCRYPT"
                )
                .Trim()
                .Replace(":", ""),
            ignoreCase: true
        );

    [Theory]
    [InlineData("bcrypt:31")]
    [InlineData("argon2id:m67108864-t1000-p4")]
    [InlineData("scrypt:ln40-r8-p1")]
    [InlineData("pbkdf2-sha512:2000000000")]
    public void A_huge_cost_is_extrapolated_and_never_run(string text)
    {
        var setting = PasswordSchemes.ParseSetting("--hash", text);

        Assert.Equal(
            TimingSource.Extrapolated,
            HashTimer.Here.Time(setting, PasswordSchemes.Get(setting.Scheme).Implementations[0], Effort.Brief).Source
        );
    }

    [Theory]
    [InlineData("argon2id:m=65536,t=1", true)]
    [InlineData("argon2id:m47103-t1", false)]
    [InlineData("argon2id:m7167-t50", false)]
    [InlineData("scrypt:ln14-r8-p1", false)]
    [InlineData("scrypt:ln16-r16-p1", true)]
    [InlineData("pbkdf2-sha512:210000", false)]
    [InlineData("bcrypt", true)]
    public void Owasps_minimum_is_held_in_every_parameter(string text, bool met) =>
        Assert.Equal(met, Owasp.IsMet(PasswordSchemes.ParseSetting("--hash", text)));

    [Theory]
    [InlineData("bcrypt:3")]
    [InlineData("pbkdf2-sha256:27,500")]
    [InlineData("argon2id:m4-t1")]
    [InlineData("brypt:10")]
    public void A_bad_setting_is_refused(string text) =>
        Assert.Throws<InputException>(() => PasswordSchemes.ParseSetting("--hash", text));
}
