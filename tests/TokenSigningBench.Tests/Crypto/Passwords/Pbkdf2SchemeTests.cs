using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Tests.Crypto.Passwords;

public sealed class Pbkdf2SchemeTests
{
    // No server stores PBKDF2 with SHA-384, so it is no scheme of ours.
    public static TheoryData<string, string, string, int, string> Vectors =>
        [.. Pbkdf2Vectors.All.Where(row => row.Data.Item1 != "SHA384")];

    [Theory]
    [MemberData(nameof(Vectors))]
    public void Every_implementation_reproduces_the_rfc(
        string hash,
        string password,
        string salt,
        int iterations,
        string hex
    )
    {
        var scheme = (Pbkdf2Scheme)PasswordSchemes.Get($"pbkdf2-{hash}");
        var setting = scheme.At(iterations) with { DerivedBytes = hex.Length / 2 };

        Assert.All(
            scheme.Implementations,
            implementation =>
                Assert.Equal(
                    hex,
                    Convert.ToHexStringLower(
                        implementation.Derive(setting, SampleCredentials.Bytes(password), SampleCredentials.Bytes(salt))
                    )
                )
        );
    }

    [Fact]
    public void The_sha512_answer_is_openssls()
    {
        var printed = Peer.OpenSsl(
            "kdf",
            "-keylen",
            "64",
            "-kdfopt",
            "digest:SHA512",
            "-kdfopt",
            "pass:password",
            "-kdfopt",
            "salt:salt",
            "-kdfopt",
            "iter:4096",
            "PBKDF2"
        );

        Assert.Equal(Pbkdf2Scheme.Sha512.KnownAnswer.Hex, printed.Trim().Replace(":", ""), ignoreCase: true);
    }

    [Fact]
    public void An_implementation_that_cuts_corners_fails_its_check()
    {
        var scheme = Pbkdf2Scheme.Sha256;
        var lazy = new HashImplementation(
            "lazy",
            "Lazy",
            (setting, password, salt) => scheme.Framework.Derive(setting with { Iterations = 1 }, password, salt)
        );

        var error = Assert.Throws<MeasurementException>(() =>
            scheme.Check(lazy, scheme.At(100), SampleCredentials.Password, SampleCredentials.Salt)
        );
        Assert.Contains("disagree", error.Message);
    }
}
