using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>A stored hash with what is needed to check a password against it.</summary>
public sealed record StoredPassword(HashSetting Setting, byte[] Salt, byte[] Hash);

/// <summary>
/// Keycloak's password credentials and policy. The defaults are from its upgrading notes for 24 and 25.
/// </summary>
internal static partial class KeycloakPasswords
{
    // Above this, Keycloak takes the policy's count to be meant for PBKDF2 (Argon2PasswordHashProvider.java).
    private const int MostArgon2Passes = 100;

    /// <summary>
    /// Null if the credential holds no hash that we know. Before version 8 its fields were not nested.
    /// </summary>
    public static StoredPassword? Stored(JsonElement credential)
    {
        var isNested = credential.Member("credentialData").ValueKind != JsonValueKind.Undefined;
        var data = isNested ? credential.Member("credentialData").Nested() : credential;
        var secret = isNested ? credential.Member("secretData").Nested() : credential;
        return Stored(data, secret, isNested ? "value" : "hashedSaltedValue");
    }

    internal static StoredPassword? Stored(JsonElement data, JsonElement secret, string hashMember)
    {
        var value = secret.Text(hashMember);
        if (data.Text("algorithm") == "bcrypt")
        {
            return Hashes
                .HashFormats.Find(value ?? "")
                .Select(found => new StoredPassword(found.Setting, [], []))
                .FirstOrDefault();
        }
        if (
            Base64Text.Decode(value) is not { Length: > 0 } hash
            || data.Number("hashIterations") is not (> 0 and var iterations)
        )
        {
            return null;
        }

        var setting =
            data.Text("algorithm") == "argon2"
                ? Argon2(data, iterations)
                : Pbkdf2(data.Text("algorithm"))?.At(iterations);
        var salt = Base64Text.Decode(secret.Text("salt")) ?? [];

        // Keycloak derives as many bytes as the stored hash has.
        return setting is null ? null : new(setting with { DerivedBytes = hash.Length }, salt, hash);
    }

    internal static Realm Policy(string name, string? version, string? policy)
    {
        var terms = Term()
            .Matches(policy ?? "")
            .DistinctBy(term => term.Groups[1].Value)
            .ToDictionary(term => term.Groups[1].Value, term => term.Groups[2].Value.Trim());
        var major = Number(version?.Split('.')[0]);
        var iterations = Number(terms.GetValueOrDefault("hashIterations")) is > 0 and var count ? count : (int?)null;
        var provider =
            terms.GetValueOrDefault("hashAlgorithm")
            ?? major switch
            {
                null => null,
                <= 23 => "pbkdf2-sha256",
                24 => "pbkdf2-sha512",
                _ => "argon2",
            };
        iterations ??= (provider, major) switch
        {
            (_, null) => null,
            ("pbkdf2", _) => major <= 23 ? 20_000 : 1_300_000,
            ("pbkdf2-sha256", _) => major <= 23 ? ServerDefaults.LegacyKeycloakIterations : 600_000,
            _ => major <= 23 ? 30_000 : 210_000,
        };

        // Argon2's memory is a server option, which no export shows. SHA-256's output was halved in version 21.
        var setting = provider == "argon2" ? ServerDefaults.Keycloak : null;
        if (setting is not null && iterations <= MostArgon2Passes)
            setting = setting with { Iterations = iterations };
        if (iterations is not null && Pbkdf2(provider) is { } scheme)
        {
            setting = scheme.At(iterations.Value) with
            {
                DerivedBytes = scheme == Pbkdf2Scheme.Sha256 && major is null or >= 21 ? 32 : 64,
            };
        }
        return new(name, version is null ? null : Format.Shorten(version), setting, terms.Count == 0)
        {
            PolicyNamesBcrypt = provider == "bcrypt",
        };
    }

    private static int? Number(string? text) =>
        int.TryParse(text, CultureInfo.InvariantCulture, out var number) ? number : null;

    private static HashSetting? Argon2(JsonElement data, int iterations)
    {
        var extra = data.Member("additionalParameters");
        var scheme = PasswordSchemes.Find($"argon2{extra.Text("type") ?? "id"}");
        return scheme?.ParseCost($"m{extra.Number("memory")}-t{iterations}-p{extra.Number("parallelism") ?? 1}");
    }

    private static Pbkdf2Scheme? Pbkdf2(string? provider) =>
        PasswordSchemes.Find(provider == "pbkdf2" ? "pbkdf2-sha1" : provider ?? "") as Pbkdf2Scheme;

    [GeneratedRegex(@"(hashAlgorithm|hashIterations)\(([^()]{1,40})\)")]
    private static partial Regex Term();
}
