using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Pbkdf2;
using TokenSigningBench.Server.Metering;

namespace TokenSigningBench.Server;

/// <summary>
/// Hashes passwords and client secrets in any scheme of the catalogue, stored as <c>scheme:cost$salt$hash</c>.
/// </summary>
internal sealed class SecretHasher(Hasher hasher, Pbkdf2Pool pool)
{
    public static string Encode(StoredPassword stored)
    {
        var cost = PasswordSchemes.Get(stored.Setting.Scheme).FormatCost(stored.Setting);
        var (salt, hash) = (Convert.ToBase64String(stored.Salt), Convert.ToBase64String(stored.Hash));
        return $"{stored.Setting.Scheme}:{cost}${salt}${hash}";
    }

    /// <summary>
    /// A hash that no password has, to check when the user is unknown: the answer then takes as long as for a wrong
    /// password.
    /// </summary>
    public static string Decoy(HashSetting setting) =>
        Encode(new(setting, NewSalt(setting), RandomNumberGenerator.GetBytes(setting.DerivedBytes)));

    /// <summary>Hashes many secrets, each with its own salt, on all cores.</summary>
    public string[] HashAll(HashSetting setting, IReadOnlyList<string> secrets, CancellationToken cancellation)
    {
        StoredPassword[] stored =
        [
            .. secrets.Select(_ => new StoredPassword(setting, NewSalt(setting), new byte[setting.DerivedBytes])),
        ];
        var pbkdf2 = PasswordSchemes.Get(setting.Scheme) as Pbkdf2Scheme;
        Parallel.ForEach(
            Enumerable.Range(0, stored.Length).Chunk(pbkdf2 is null ? 1 : 64),
            new() { CancellationToken = cancellation, MaxDegreeOfParallelism = Environment.ProcessorCount },
            batch =>
            {
                if (pbkdf2 is null)
                {
                    Derive(setting, secrets[batch[0]], stored[batch[0]].Salt).CopyTo(stored[batch[0]].Hash, 0);
                }
                else
                {
                    FastPbkdf2.DeriveMany(
                        [
                            .. batch.Select(i => new Pbkdf2Request(
                                Encoding.UTF8.GetBytes(secrets[i]),
                                stored[i].Salt,
                                setting.Iterations!.Value,
                                stored[i].Hash
                            )),
                        ],
                        pbkdf2.Hash
                    );
                }
            }
        );
        return [.. stored.Select(Encode)];
    }

    public async Task<bool> VerifyAsync(string encoded, string secret, Part part, CancellationToken cancellation)
    {
        var fields = encoded.Split('$');
        var hash = Convert.FromBase64String(fields[2]);
        var setting = PasswordSchemes.ParseSetting("A stored hash", fields[0]) with { DerivedBytes = hash.Length };
        var salt = Convert.FromBase64String(fields[1]);
        using var measuring = RequestCosts.Measure(part);
        var derived =
            hasher == Hasher.Pooled && PasswordSchemes.Get(setting.Scheme) is Pbkdf2Scheme pbkdf2
                ? await pool.DeriveAsync(
                    Encoding.UTF8.GetBytes(secret),
                    salt,
                    setting.RequireIterations(),
                    pbkdf2.Hash,
                    hash.Length,
                    cancellation
                )
                : Derive(setting, secret, salt);
        return CryptographicOperations.FixedTimeEquals(hash, derived);
    }

    private static byte[] NewSalt(HashSetting setting) =>
        RandomNumberGenerator.GetBytes(PasswordSchemes.Get(setting.Scheme).SampleSalt.Length);

    private byte[] Derive(HashSetting setting, string secret, byte[] salt)
    {
        // libsodium takes only its own salt length and outputs of 16 bytes or more, and a realm may have others.
        var scheme = PasswordSchemes.Get(setting.Scheme);
        var implementation = scheme is Pbkdf2Scheme pbkdf2
            ? (hasher == Hasher.Framework ? pbkdf2.Framework : pbkdf2.Fast)
            : scheme
                .Implementations.Skip(salt.Length == scheme.SampleSalt.Length && setting.DerivedBytes >= 16 ? 0 : 1)
                .First(candidate => candidate.Supports(setting));
        return implementation.Derive(setting, Encoding.UTF8.GetBytes(secret), salt);
    }
}
