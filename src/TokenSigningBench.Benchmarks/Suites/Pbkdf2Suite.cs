using System.Security.Cryptography;
using System.Text;
using Microsoft.AspNetCore.Cryptography.KeyDerivation;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Timing;
using TokenSigningBench.Pbkdf2;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>Every PBKDF2 that a .NET program might use, on identical inputs.</summary>
public static class Pbkdf2Suite
{
    // Two passes of AVX2's eight 32-bit lanes, or one of AVX-512's sixteen.
    private const int BatchSize = 16;

    public static Suite Suite { get; } =
        new(
            SuiteNames.Pbkdf2,
            "PBKDF2 implementations, ours among them, against the floor of two compressions",
            Cases,
            nameof(SuiteOptions.Iterations)
        );

    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        from iterations in options.Iterations ?? [ServerDefaults.LegacyKeycloakIterations]
        from scheme in PasswordSchemes.All.OfType<Pbkdf2Scheme>()
        from survey in Survey(scheme, scheme.At(iterations))
        select survey;

    private static Case[] Survey(Pbkdf2Scheme scheme, HashSetting setting)
    {
        string Id(string name) => $"{Suite.Name}/{scheme.Name}/{setting.Iterations}/{name}";
        Case Other(HashImplementation implementation, string? path = null) =>
            HashingCases.Hash(Id(implementation.Name), new Work { Hash = setting, Variant = path }, implementation);
        Case Bare(string name, string display, Func<Operation> prepare, string? path = null) =>
            new(
                Id(name),
                new Work
                {
                    Hash = setting,
                    Implementation = name,
                    Library = display,
                    Variant = path,
                },
                _ => prepare()
            )
            {
                EstimateMs = () => HashTimer.EstimateMs(setting, scheme.Framework),
            };

        return
        [
            Other(
                new("textbook", "Textbook loop, 4 compressions", (s, password, salt) => TextbookPbkdf2.Derive(scheme, s, password, salt))
            ),
            Other(new("instance", "new Rfc2898DeriveBytes(…)", (s, password, salt) => WithInstance(scheme, s, password, salt))),
            HashingCases.Hash(setting),
            Other(
                new(
                    "key-derivation",
                    "ASP.NET Core KeyDerivation",
                    (s, password, salt) =>
                        KeyDerivation.Pbkdf2(
                            Encoding.UTF8.GetString(password),
                            salt,
                            Enum.Parse<KeyDerivationPrf>($"HMAC{scheme.Hash.Name}"),
                            s.Iterations!.Value,
                            s.DerivedBytes
                        )
                )
            ),
            Other(scheme.BouncyCastle),
            Other(scheme.Fast, FastPbkdf2.GetPath(scheme.Hash).ToString()),
            Bare(
                CaseNames.Batch,
                $"FastPbkdf2, batch of {BatchSize}",
                () => Batch(scheme, setting),
                FastPbkdf2.GetPath(scheme.Hash, BatchSize).ToString()
            ),
            Bare(CaseNames.Floor, "Floor: 2 bare compressions", () => Floor(scheme, setting)),
        ];
    }

    private static byte[] WithInstance(Pbkdf2Scheme scheme, HashSetting setting, byte[] password, byte[] salt)
    {
#pragma warning disable SYSLIB0060, CA5379 // The obsolete constructor is the subject.
        using var instance = new Rfc2898DeriveBytes(password, salt, setting.Iterations!.Value, scheme.Hash);
#pragma warning restore SYSLIB0060, CA5379
        return instance.GetBytes(setting.DerivedBytes);
    }

    private static Operation Batch(Pbkdf2Scheme scheme, HashSetting setting)
    {
        var (password, salt) = (SampleCredentials.Password, SampleCredentials.Salt);
        Pbkdf2Request[] requests =
        [
            .. Enumerable
                .Range(0, BatchSize)
                .Select(_ => new Pbkdf2Request(password, salt, setting.Iterations!.Value, new byte[setting.DerivedBytes])),
        ];
        object Derive()
        {
            FastPbkdf2.DeriveMany(requests, scheme.Hash);
            return requests;
        }

        Derive();
        var expected = scheme.Framework.Derive(setting, password, salt);
        return requests.All(request => request.Destination.Span.SequenceEqual(expected))
            ? new(Derive) { Count = BatchSize }
            : throw new MeasurementException($"DeriveMany and the framework disagree on {scheme.Describe(setting)}.");
    }

    // The platform's hash over two blocks an iteration, from a buffer that stays in the first-level cache.
    private static Operation Floor(Pbkdf2Scheme scheme, HashSetting setting)
    {
        var buffer = new byte[16 * 1024];
        var total = 2L * setting.Iterations!.Value * scheme.BlockBytes;
        return new(() =>
        {
            using var hash = IncrementalHash.CreateHash(scheme.Hash);
            for (var left = total; left > 0; left -= buffer.Length)
                hash.AppendData(buffer, 0, (int)Math.Min(left, buffer.Length));
            return hash.GetHashAndReset();
        });
    }
}
