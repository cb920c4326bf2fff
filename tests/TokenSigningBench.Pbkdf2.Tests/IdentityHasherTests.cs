using System.Buffers.Binary;
using Microsoft.AspNetCore.Cryptography.KeyDerivation;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;
using TokenSigningBench.Pbkdf2.Identity;

namespace TokenSigningBench.Pbkdf2.Tests;

public sealed class IdentityHasherTests
{
    private const string User = "user",
        Password = "pässword";

    private static readonly Pbkdf2Pool Pool = new();
    private static readonly IOptions<PasswordHasherOptions>[] Settings =
    [
        Options.Create(new PasswordHasherOptions { CompatibilityMode = PasswordHasherCompatibilityMode.IdentityV2 }),
        Options.Create(new PasswordHasherOptions { IterationCount = 60 }),
        Options.Create(new PasswordHasherOptions { IterationCount = 200 }),
    ];

    [Fact]
    public void Hashes_cross_verify_with_the_same_verdicts()
    {
        foreach (
            var (writer, password) in Settings.SelectMany(
                _ => new[] { "", Password, new string('x', 500) },
                (setting, password) => (setting, password)
            )
        )
        {
            var ours = new FastPasswordHasher<string>(writer).HashPassword(User, password);
            var theirs = new PasswordHasher<string>(writer).HashPassword(User, password);

            Assert.Equal(theirs.Length, ours.Length);
            Assert.Equal(
                PasswordVerificationResult.Success,
                new PasswordHasher<string>(writer).VerifyHashedPassword(User, ours, password)
            );
            Assert.Equal(
                PasswordVerificationResult.Success,
                new FastPasswordHasher<string>(writer).VerifyHashedPassword(User, theirs, password)
            );
            foreach (var attempt in new[] { password, "wrong", "lone \ud800", null })
            {
                AssertSameVerdicts(ours, attempt);
                AssertSameVerdicts(theirs, attempt);
            }
        }
    }

    [Fact]
    public void The_default_hash_has_identitys_header_and_a_new_salt()
    {
        var hasher = new FastPasswordHasher<string>();

        Assert.Equal(
            new PasswordHasher<string>().HashPassword(User, Password)[..17],
            hasher.HashPassword(User, Password)[..17]
        );
        Assert.NotEqual(hasher.HashPassword(User, Password), hasher.HashPassword(User, Password));
    }

    [Fact]
    public void Every_prf_salt_and_subkey_length_gets_the_same_verdict()
    {
        var shapes =
            from prf in Enum.GetValues<KeyDerivationPrf>()
            from salt in new[] { 0, 15, 16, 200 }
            from subkey in new[] { 15, 16, 100 }
            select (prf, salt, subkey);
        foreach (var (prf, saltLength, subkeyLength) in shapes)
        {
            byte[] hash =
            [
                1,
                .. new byte[12],
                .. new byte[saltLength],
                .. KeyDerivation.Pbkdf2(Password, new byte[saltLength], prf, 100, subkeyLength),
            ];
            BinaryPrimitives.WriteInt32BigEndian(hash.AsSpan(1), (int)prf);
            BinaryPrimitives.WriteInt32BigEndian(hash.AsSpan(5), 100);
            BinaryPrimitives.WriteInt32BigEndian(hash.AsSpan(9), saltLength);
            AssertSameVerdicts(Convert.ToBase64String(hash), Password);
        }
    }

    [Fact]
    public void Malformed_hashes_get_the_same_verdict_or_exception()
    {
        foreach (var text in new[] { null, "", " ", "not base64!", "AQ==", "Ag==" })
            AssertSameVerdicts(text, Password);

        foreach (
            var sound in Settings[..2]
                .Select(setting =>
                    Convert.FromBase64String(new PasswordHasher<string>(setting).HashPassword(User, Password))
                )
        )
        {
            for (var i = 0; i < sound.Length; i++)
            {
                AssertSameVerdicts(Convert.ToBase64String(sound[..i]), Password);

                // Bytes 5 and 6 would ask for millions of iterations, unless they make the count negative.
                foreach (
                    var value in i switch
                    {
                        5 => [0x80],
                        6 => [],
                        7 => [1],
                        _ => new byte[] { 0, 1, 3, 0xFF },
                    }
                )
                {
                    AssertSameVerdicts(Convert.ToBase64String([.. sound[..i], value, .. sound[(i + 1)..]]), Password);
                }
            }
        }
    }

    [Fact]
    public void Bad_options_and_passwords_are_refused_alike()
    {
        foreach (
            var setting in Settings.Concat([
                Options.Create(new PasswordHasherOptions { IterationCount = 0 }),
                Options.Create(new PasswordHasherOptions { CompatibilityMode = (PasswordHasherCompatibilityMode)9 }),
            ])
        )
        {
            foreach (var password in new[] { Password, "lone \ud800", null })
            {
                DropInTests.Same(
                    () => new PasswordHasher<string>(setting).HashPassword(User, password!).Length,
                    () => new FastPasswordHasher<string>(setting).HashPassword(User, password!).Length
                );
            }
        }
    }

    private static void AssertSameVerdicts(string? hash, string? password)
    {
        foreach (var setting in Settings)
        {
            DropInTests.Same(
                () => new PasswordHasher<string>(setting).VerifyHashedPassword(User, hash!, password!),
                () => new FastPasswordHasher<string>(setting).VerifyHashedPassword(User, hash!, password!)
            );
            DropInTests.Same(
                () => new PasswordHasher<string>(setting).VerifyHashedPassword(User, hash!, password!),
                () =>
                    new PooledPasswordHasher<string>(Pool, setting)
                        .VerifyHashedPasswordAsync(User, hash!, password!)
                        .GetAwaiter()
                        .GetResult()
            );
        }
    }
}
