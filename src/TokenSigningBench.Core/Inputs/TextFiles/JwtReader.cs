using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.TextFiles;

/// <summary>Compact JWS and JWE (RFC 7515, 7516), on one line or wrapped over several.</summary>
internal static partial class JwtReader
{
    private const int MostTokens = 100;

    public static string Scan(string text, InputContents contents) =>
        Run()
            .Replace(
                text,
                run =>
                {
                    // A run of lines may hold several tokens, and may end in words that belong to none.
                    var lines = run
                        .Value.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries)
                        .Select(line => line.TrimEnd('\\'))
                        .ToList();
                    var found = false;
                    var first = 0;
                    while (first < lines.Count)
                    {
                        var (last, dots) = (first, lines[first].Count('.'));
                        while (
                            last + 1 < lines.Count
                            && !(
                                dots >= 2
                                && lines[last + 1].StartsWith("ey", StringComparison.Ordinal)
                                && lines[last + 1].Length > 20
                                && HeaderStart().IsMatch(lines[last + 1])
                            )
                        )
                        {
                            dots += lines[++last].Count('.');
                        }
                        var token = lines[first..(last + 1)];
                        if (dots > 0 && Parse(string.Concat(token).Split('.')[0]) is { } header && header.Text("alg") is { } algorithm)
                        {
                            found = true;
                            contents.Try(() => Read(token, header, algorithm, contents));
                        }

                        first = last + 1;
                    }

                    return found ? TextScanner.Blank(run.ValueSpan) : run.Value;
                }
            );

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

        // The longest reading that ends in a whole signature. Even the largest signature, wrapped narrowly, has few hundred lines.
        var readings = Enumerable
            .Range(1, Math.Min(lines.Count, 1000))
            .Reverse()
            .Select(count => (count, Parts: string.Concat(lines[..count]).TrimEnd('.').Split('.')));
        foreach (var (count, parts) in readings)
        {
            if (
                parts is not [var head, var payload, var last]
                || Base64Text.Decode(last) is not { } signature
                || KeyOf(algorithm, signature.Length) is not { } key
            )
            {
                continue;
            }
            if (count > 1)
                contents.Normalised("wrapped lines");

            var claims = Parse(payload) ?? default;
            contents.Tokens.Add(
                new(contents.Name, algorithm, header.Text("kid"), key, $"{head}.{payload}", signature, claims.Text("c_hash") is not null)
            );
            if (ServerProfiles.ClueInToken(claims) is { } clue)
                contents.Clues.Add(clue);
            return;
        }

        throw new InputException(
            algorithm == "none" ? "It has an unsigned token (alg none), so there is no key to judge. No client should accept it."
            : SigningAlgorithms.Find(algorithm) is null && algorithm != "EdDSA"
                ? "It has a token with a signing algorithm that is not a known one."
            : algorithm == "RS256" && lines[^1].EndsWith('.')
                ? $"It has a token with no signature: it is cut off, or was issued so. {KeySpec.EmptySignatureWarning}"
            : "It is cut off: a token's signature is missing or incomplete. Copy the token again, whole."
        );
    }

    // An RSA signature is as long as the modulus. A length that no usual key has means a cut token, not an odd key.
    private static KeySpec? KeyOf(string algorithm, int bytes) =>
        SigningAlgorithms.Find(algorithm == "EdDSA" ? "Ed25519" : algorithm) switch
        {
            { } known when known.Name != algorithm && algorithm != "EdDSA" => null,
            RsaAlgorithm => bytes > 0 && bytes % 64 == 0 && bytes * 8 <= KeySpec.MaximumRsaBits ? KeySpec.Rsa(bytes * 8) : null,
            EcdsaAlgorithm => bytes switch
            {
                64 => KeySpec.Ec(256),
                96 => KeySpec.Ec(384),
                132 => KeySpec.Ec(521),
                _ => null,
            },
            HmacAlgorithm hmac => bytes * 8 == hmac.DefaultKey.Bits ? hmac.DefaultKey : null,
            Ed25519Algorithm ed25519 => bytes switch
            {
                64 => ed25519.DefaultKey,
                114 => KeySpec.Ed448,
                _ => null,
            },
            { } mlDsa => bytes is 2420 or 3309 or 4627 ? mlDsa.DefaultKey : null,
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
