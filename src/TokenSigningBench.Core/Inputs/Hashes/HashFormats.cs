using System.Text.RegularExpressions;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Inputs.Hashes;

/// <summary>
/// The spellings of stored hashes. Each is found by its own shape, so the separators, quotes and columns around it do not matter,
/// nor do wrappers such as Django's <c>argon2$</c> and Spring's <c>{bcrypt}</c>.
/// </summary>
internal static partial class HashFormats
{
    private static readonly ServerClue Identity = new(null, "there are ASP.NET Core Identity hashes");

    private static readonly (Regex Shape, Func<GroupCollection, HashSetting?> Read, ServerClue? Clue)[] All =
    [
        (IdentityV3(), groups => IdentityHash(groups[0].Value), Identity),
        (IdentityV2(), _ => Pbkdf2Scheme.Sha1.At(1000) with { DerivedBytes = 32 }, Identity),
        (Bcrypt(), groups => BcryptScheme.Instance.ParseCost(groups["cost"].Value), null),
        (Argon2(), groups => Setting(groups["scheme"].Value, groups["cost"].Value, groups), null),
        (Scrypt(), groups => Setting("scrypt", groups["cost"].Value, groups), null),
        (
            DjangoScrypt(),
            groups =>
                long.TryParse(groups["n"].ValueSpan, out var n) && long.IsPow2(n)
                    ? Setting("scrypt", $"ln{long.Log2(n)}-r{groups["r"]}-p{groups["p"]}", groups)
                    : null,
            null
        ),
        (
            Pbkdf2(),
            groups => Setting($"pbkdf2-sha{(groups["sha"].Success ? groups["sha"].Value : "1")}", groups["cost"].Value, groups),
            null
        ),
        // Spring stores no count, so these are its encoders' defaults (Pbkdf2PasswordEncoder).
        (
            SpringPbkdf2(),
            groups => (groups["v5"].Success ? Pbkdf2Scheme.Sha256.At(310_000) : Pbkdf2Scheme.Sha1.At(185_000)) with { DerivedBytes = 32 },
            null
        ),
        (
            SpringScrypt(),
            groups =>
                Convert.ToInt32(groups["packed"].Value, 16) is var packed
                    ? Setting("scrypt", $"ln{packed >> 16}-r{(packed >> 8) & 0xFF}-p{packed & 0xFF}", groups)
                    : null,
            null
        ),
        (SaltedSha(), groups => PasswordSchemes.Get(groups["scheme"].Value).ParseCost(""), null),
    ];

    /// <summary>The hashes in a line, and where each ends.</summary>
    public static IEnumerable<(HashSetting Setting, int End, ServerClue? Clue)> Find(string line)
    {
        foreach (var (shape, read, clue) in All)
        {
            for (var match = shape.Match(line); match.Success; match = match.NextMatch())
            {
                if (read(match.Groups) is { } setting)
                    yield return (setting, match.Index + match.Length, clue);
            }
        }
    }

    /// <summary>Counts the line's hashes, and says whether it had any.</summary>
    public static bool Count(string line, InputContents contents)
    {
        var any = false;
        foreach (var (setting, _, clue) in Find(line))
        {
            any = true;
            contents.Add(setting);
            if (clue is not null)
                contents.Clues.Add(clue);
        }

        return any;
    }

    private static HashSetting? Setting(string scheme, string cost, GroupCollection groups) =>
        PasswordSchemes.Get(scheme).ParseCost(cost) is { } setting
            ? setting with
            {
                DerivedBytes = Base64Text.Length(groups["hash"].ValueSpan),
            }
            : null;

    // 0x01; the PRF, the iterations and the salt's length as big-endian 32-bit numbers; salt; subkey (PasswordHasher.cs).
    private static HashSetting? IdentityHash(string text)
    {
        if (text.Length % 4 != 0 || Base64Text.Decode(text[..20]) is not { } header)
            return null;

        int Field(int offset) => System.Buffers.Binary.BinaryPrimitives.ReadInt32BigEndian(header.AsSpan(offset));
        var scheme = Field(1) switch
        {
            0 => Pbkdf2Scheme.Sha1,
            1 => Pbkdf2Scheme.Sha256,
            2 => Pbkdf2Scheme.Sha512,
            _ => null,
        };
        var derived = Base64Text.Length(text) - 13L - Field(9);
        return scheme is not null && Field(5) > 0 && Field(9) >= 16 && derived >= 16
            ? scheme.At(Field(5)) with
            {
                DerivedBytes = (int)derived,
            }
            : null;
    }

    [GeneratedRegex("(?<![A-Za-z0-9+/])AQAAAA(?>[A-Za-z0-9+/]{50,})={0,2}")]
    private static partial Regex IdentityV3();

    [GeneratedRegex("(?<![A-Za-z0-9+/$.}])A[A-P][A-Za-z0-9+/]{63}[AQgw]==")]
    private static partial Regex IdentityV2();

    // Docker Compose doubles each dollar sign.
    [GeneratedRegex(@"\$2[abxy]?\$\$?(?<cost>[0-9]{2})\$\$?[./A-Za-z0-9]{53}(?![./A-Za-z0-9])")]
    private static partial Regex Bcrypt();

    [GeneratedRegex(
        @"\$(?<scheme>argon2(?:id|i|d))\$(?:v=[0-9]+\$)?(?<cost>m=[0-9]+,t=[0-9]+,p=[0-9]+)\$[A-Za-z0-9+/=]+\$(?<hash>[A-Za-z0-9+/]{16,})"
    )]
    private static partial Regex Argon2();

    [GeneratedRegex(@"\$scrypt\$(?<cost>ln=[0-9]+,r=[0-9]+,p=[0-9]+)\$[A-Za-z0-9+/.=]*\$(?<hash>[A-Za-z0-9+/.]{16,})")]
    private static partial Regex Scrypt();

    [GeneratedRegex(@"scrypt\$(?<n>[0-9]+)\$[^$\s]{0,200}\$(?<r>[0-9]+)\$(?<p>[0-9]+)\$(?<hash>[A-Za-z0-9+/]{16,})")]
    private static partial Regex DjangoScrypt();

    // Django, passlib and OpenLDAP differ only before the count.
    [GeneratedRegex(
        @"(?:pbkdf2(?:[_-]sha(?<sha>1|256|512))?[$}]|PBKDF2(?:-SHA(?<sha>1|256|512))?\})(?<cost>[0-9]+)\$[^$\s]{0,200}\$(?<hash>[A-Za-z0-9+/.]{22,})"
    )]
    private static partial Regex Pbkdf2();

    [GeneratedRegex(@"\{pbkdf2(?:\}[0-9a-fA-F]{80}|(?<v5>@SpringSecurity_v5_8)\}[0-9a-fA-F]{96})(?![0-9a-fA-F])")]
    private static partial Regex SpringPbkdf2();

    [GeneratedRegex(@"\{scrypt(?:@SpringSecurity_v5_8)?\}\$(?<packed>[0-9a-f]{5,6})\$[A-Za-z0-9+/=]+\$(?<hash>[A-Za-z0-9+/]{16,})")]
    private static partial Regex SpringScrypt();

    [GeneratedRegex(@"\{(?<scheme>(?i:SSHA)(?:256|512)?)\}[A-Za-z0-9+/]{28,}")]
    private static partial Regex SaltedSha();
}
