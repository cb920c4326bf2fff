using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>Compact JWS and JWE (RFC 7515, 7516), on one line or wrapped over several.</summary>
internal static partial class JwtReader
{
    private const int MostTokens = 100;

    public static string Scan(string text, InputContents contents) =>
        Run().Replace(text, run => ReadRun(run.Value, contents) ? TextScanner.Blank(run.ValueSpan) : run.Value);

    // A run of lines may hold several tokens, and may end in words that belong to none. Returns whether it held any.
    private static bool ReadRun(string run, InputContents contents)
    {
        var found = false;
        foreach (var lines in SplitTokens(run))
        {
            if (
                string.Concat(lines).Split('.') is [var first, _, ..]
                && Parse(first) is { } header
                && header.Text("alg") is { } algorithm
            )
            {
                found = true;
                contents.Try(() => Read(lines, header, algorithm, contents));
            }
        }

        return found;
    }

    // A line that starts like a header begins a new token, once the last has its three parts.
    private static List<List<string>> SplitTokens(string run)
    {
        List<List<string>> tokens =
        [
            [],
        ];
        var dots = 0;
        foreach (var line in run.Split().Where(word => word.Length > 0).Select(word => word.TrimEnd('\\')))
        {
            if (dots >= 2 && line.Length > 20 && HeaderStart().IsMatch(line))
            {
                tokens.Add([]);
                dots = 0;
            }

            tokens[^1].Add(line);
            dots += line.Count('.');
        }

        return tokens;
    }

    private static void Read(List<string> lines, JsonElement header, string algorithm, InputContents contents)
    {
        if (header.Text("enc") is not null)
        {
            throw new InputException(
                "It has an encrypted token (JWE), which hides the signature and so the signing key. "
                    + "OpenIddict encrypts codes and access tokens. Give the id_token, or the JWKS."
            );
        }

        if (contents.Tokens.Count == MostTokens)
        {
            contents.Note($"Only its first {MostTokens} tokens were read.");
            return;
        }

        // The longest reading that ends in a whole signature. Even the largest signature, wrapped narrowly, has few
        // hundred lines.
        for (var count = Math.Min(lines.Count, 1000); count > 0; count--)
        {
            if (string.Concat(lines[..count]).TrimEnd('.').Split('.') is not [var head, var payload, var last])
                continue;
            if (Base64Text.Decode(last) is not { } signature || KeyOf(algorithm, signature.Length) is not { } key)
                continue;
            if (count > 1)
                contents.Normalised("wrapped lines");

            var claims = Parse(payload) ?? default;
            var isHybrid = claims.Text("c_hash") is not null;
            contents.Tokens.Add(
                new(contents.Name, algorithm, header.Text("kid"), key, $"{head}.{payload}", signature, isHybrid)
            );
            if (ServerProfiles.ClueInToken(claims) is { } clue)
                contents.Clues.Add(clue);
            return;
        }

        if (algorithm == "none")
        {
            throw new InputException(
                "It has an unsigned token (alg none), so there is no key to judge. No client should accept it."
            );
        }
        if (algorithm != "EdDSA" && SigningAlgorithms.Find(algorithm) is null)
            throw new InputException("It has a token with a signing algorithm that is not a known one.");
        if (algorithm == "RS256" && lines[^1].EndsWith('.'))
        {
            throw new InputException(
                $"It has a token with no signature: it is cut off, or was issued so. {KeySpec.EmptySignatureWarning}"
            );
        }
        throw new InputException(
            "It is cut off: a token's signature is missing or incomplete. Copy the token again, whole."
        );
    }

    // An RSA signature is as long as the modulus. A length that no usual key has means a cut token, not an odd key.
    private static KeySpec? KeyOf(string algorithm, int bytes) =>
        (SigningAlgorithms.Find(algorithm == "EdDSA" ? "Ed25519" : algorithm), bytes) switch
        {
            // The catalogue ignores case, and JWS does not.
            ({ } known, _) when known.Name != algorithm && algorithm != "EdDSA" => null,
            (RsaAlgorithm, > 0 and <= KeySpec.MaximumRsaBits / 8) when bytes % 64 == 0 => KeySpec.Rsa(bytes * 8),
            (EcdsaAlgorithm, 64) => KeySpec.Ec(256),
            (EcdsaAlgorithm, 96) => KeySpec.Ec(384),
            (EcdsaAlgorithm, 132) => KeySpec.Ec(521),
            (HmacAlgorithm hmac, _) when bytes * 8 == hmac.DefaultKey.Bits => hmac.DefaultKey,
            (Ed25519Algorithm ed25519, 64) => ed25519.DefaultKey,
            (Ed25519Algorithm, 114) => KeySpec.Ed448,
            (MLDsaSigningAlgorithm mlDsa, 2420 or 3309 or 4627) => mlDsa.DefaultKey,
            _ => null,
        };

    private static JsonElement? Parse(string encoded)
    {
        try
        {
            return Base64Text.Decode(encoded) is { } bytes ? JsonElement.Parse(Encoding.UTF8.GetString(bytes)) : null;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    [GeneratedRegex(
        @"(?<![A-Za-z0-9_])(?:eyJ|eyAi|ewog|ew0K)(?>[A-Za-z0-9_.=-]+)(?>(?:[ \t]*\\?\n[ \t]*(?>[A-Za-z0-9_.-]+)(?![ \t]*[:=][^=\n]|[ \t]+[A-Za-z0-9]))*)"
    )]
    private static partial Regex Run();

    [GeneratedRegex("^eyJ[a-z0-9]")]
    private static partial Regex HeaderStart();
}
