using System.Buffers.Binary;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Inputs.Hashes;

public readonly record struct FoundHash(HashSetting Setting, ServerClue? Clue, string? Note);

/// <summary>
/// The spellings of stored hashes. Each is found by its own shape, so the separators, quotes and columns around it do
/// not matter, nor do wrappers such as Django's <c>argon2$</c> and Spring's <c>{bcrypt}</c>.
/// </summary>
public static partial class HashFormats
{
    private static readonly ServerClue Identity = new(null, "there are ASP.NET Core Identity hashes");

    private const string GrowingCount =
        "Unless a count is set, MembershipReboot doubles it every two years: "
        + "a hash made in 2026 has 8,192,000 iterations.";

    private const string Migrated =
        "These are SQL Membership's hashes. "
        + "Identity's own hasher cannot read them, so they work only with a hasher of your own.";

    private static readonly Spelling[] All =
    [
        new(IdentityV3(), groups => IdentityHash(groups[0].Value), Identity),
        new(IdentityV2(), _ => Pbkdf2Scheme.Sha1.At(1000) with { DerivedBytes = 32 }, Identity),
        new(MembershipReboot(), MembershipRebootHash, Note: GrowingCount),
        new(Bcrypt(), groups => BcryptScheme.Instance.ParseCost(groups["cost"].Value)),
        new(
            Argon2(),
            groups => Setting(groups["scheme"].Value, $"m{groups["m"]}-t{groups["t"]}-p{groups["p"]}", groups)
        ),
        new(Scrypt(), groups => Setting("scrypt", groups["cost"].Value, groups)),
        new(DjangoScrypt(), DjangoScryptHash),
        new(
            Pbkdf2(),
            groups =>
                Setting(
                    groups["sha"].Success ? $"pbkdf2-sha{groups["sha"]}" : "pbkdf2-sha1",
                    groups["cost"].Value,
                    groups
                )
        ),
        new(SpringPbkdf2(), groups => SpringDefault(isVersion5: groups["v5"].Success) with { DerivedBytes = 32 }),
        new(SpringScrypt(), SpringScryptHash),
        new(SaltedSha(), groups => PasswordSchemes.Get(groups["scheme"].Value).ParseCost("")),
        new(UnsaltedDigest(), SingleHash),
        new(SpringDigest(), SingleHash),
        new(DjangoDigest(), SingleHash),
        new(
            SqlMembership(),
            groups => PasswordSchemes.Get(groups["sha1"].Success ? "ssha" : "ssha256").ParseCost(""),
            Note: Migrated
        ),
        new(PlainText(), _ => PlainTextScheme.Instance.Only),
    ];

    public static IEnumerable<FoundHash> Find(string line)
    {
        foreach (var spelling in All)
        {
            for (var match = spelling.Shape.Match(line); match.Success; match = match.NextMatch())
            {
                if (spelling.Read(match.Groups) is { } setting)
                    yield return new(setting, spelling.Clue, spelling.Note);

                // A table's cell is one hash, and trying the other spellings on each would double the time.
                if (match.Length == line.Length)
                    yield break;
            }
        }
    }

    /// <summary>Counts the line's hashes, and says whether it had any.</summary>
    public static bool Count(string line, InputContents contents)
    {
        var any = false;
        foreach (var (setting, clue, note) in Find(line))
        {
            any = true;
            contents.Add(setting);
            if (clue == Identity)
                contents.AddIdentityHash(setting);
            if (clue is not null)
                contents.Clues.Add(clue);
            if (note is not null)
                contents.Note(note);
        }

        return any;
    }

    private static HashSetting? Setting(string scheme, string cost, GroupCollection groups)
    {
        var setting = PasswordSchemes.Get(scheme).ParseCost(cost);
        return setting is null ? null : setting with { DerivedBytes = Base64Text.Length(groups["hash"].ValueSpan) };
    }

    // The count in hexadecimal, a dot, and the layout of Identity's V2 (DefaultCrypto.cs).
    private static HashSetting? MembershipRebootHash(GroupCollection groups) =>
        Convert.ToInt32(groups["count"].Value, 16) is > 0 and var count
            ? Pbkdf2Scheme.Sha1.At(count) with
            {
                DerivedBytes = 32,
            }
            : null;

    private static HashSetting? SingleHash(GroupCollection groups)
    {
        var digest = groups["digest"].Value.ToUpperInvariant().Replace("-", "").Replace("SHA1", "SHA");
        return PasswordSchemes.Get(groups["salt"].Length > 0 ? $"S{digest}" : digest).ParseCost("");
    }

    private static HashSetting? DjangoScryptHash(GroupCollection groups) =>
        long.TryParse(groups["n"].ValueSpan, out var n) && long.IsPow2(n)
            ? Setting("scrypt", $"ln{long.Log2(n)}-r{groups["r"]}-p{groups["p"]}", groups)
            : null;

    private static HashSetting? SpringScryptHash(GroupCollection groups)
    {
        var packed = Convert.ToInt32(groups["packed"].Value, 16);
        return Setting("scrypt", $"ln{packed >> 16}-r{(packed >> 8) & 0xFF}-p{packed & 0xFF}", groups);
    }

    // Spring stores no count, so these are its encoders' defaults (Pbkdf2PasswordEncoder).
    private static HashSetting SpringDefault(bool isVersion5) =>
        isVersion5 ? Pbkdf2Scheme.Sha256.At(310_000) : Pbkdf2Scheme.Sha1.At(185_000);

    // 0x01; the PRF, the iterations and the salt's length as big-endian 32-bit numbers; salt; subkey
    // (PasswordHasher.cs).
    private static HashSetting? IdentityHash(string text)
    {
        if (text.Length % 4 != 0 || Base64Text.Decode(text[..20]) is not { } header)
            return null;

        int Field(int offset) => BinaryPrimitives.ReadInt32BigEndian(header.AsSpan(offset));
        var scheme = Field(1) switch
        {
            0 => Pbkdf2Scheme.Sha1,
            1 => Pbkdf2Scheme.Sha256,
            2 => Pbkdf2Scheme.Sha512,
            _ => null,
        };
        var (iterations, saltBytes) = (Field(5), Field(9));
        var derived = Base64Text.Length(text) - 13L - saltBytes;
        if (scheme is null || iterations <= 0 || saltBytes < 16 || derived < 16)
            return null;
        return scheme.At(iterations) with { DerivedBytes = (int)derived };
    }

    [GeneratedRegex("(?<![A-Za-z0-9+/])AQAAAA(?>[A-Za-z0-9+/]{50,})={0,2}")]
    private static partial Regex IdentityV3();

    [GeneratedRegex("(?<![A-Za-z0-9+/$.}])A[A-P][A-Za-z0-9+/]{63}[AQgw]==")]
    private static partial Regex IdentityV2();

    [GeneratedRegex(@"(?<![A-Za-z0-9+/$.])(?<count>[0-9A-Fa-f]{1,8})\.A[A-P][A-Za-z0-9+/]{63}[AQgw]==")]
    private static partial Regex MembershipReboot();

    // Docker Compose doubles each dollar sign.
    [GeneratedRegex(@"\$2[abxy]?\$\$?(?<cost>[0-9]{2})\$\$?[./A-Za-z0-9]{53}(?![./A-Za-z0-9])")]
    private static partial Regex Bcrypt();

    // Libraries differ in the order of the parameters.
    [GeneratedRegex(
        @"\$(?<scheme>argon2(?:id|i|d))\$(?:v=[0-9]+\$)?(?:(?:m=(?<m>[0-9]+)|t=(?<t>[0-9]+)|p=(?<p>[0-9]+)|(?:keyid|data)=[A-Za-z0-9+/]*),?){3,5}\$[A-Za-z0-9+/=]+\$(?<hash>[A-Za-z0-9+/]{16,})"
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

    [GeneratedRegex(
        @"\{scrypt(?:@SpringSecurity_v5_8)?\}\$(?<packed>[0-9a-f]{5,6})\$[A-Za-z0-9+/=]+\$(?<hash>[A-Za-z0-9+/]{16,})"
    )]
    private static partial Regex SpringScrypt();

    [GeneratedRegex(@"\{(?<scheme>(?i:SSHA(?:256|512)?|SMD5))\}[A-Za-z0-9+/]{24,}")]
    private static partial Regex SaltedSha();

    // LDAP's, in base64 (slappasswd). The lengths keep out Spring's {sha256}, which is iterated.
    [GeneratedRegex(
        @"\{(?:(?<digest>(?i:MD5))\}[A-Za-z0-9+/]{22}|(?<digest>(?i:SHA))\}[A-Za-z0-9+/]{27}|(?<digest>(?i:SHA256))\}[A-Za-z0-9+/]{43}|(?<digest>(?i:SHA512))\}[A-Za-z0-9+/]{86})(?![A-Za-z0-9+/])"
    )]
    private static partial Regex UnsaltedDigest();

    // MessageDigestPasswordEncoder: any salt in braces, then hexadecimal.
    [GeneratedRegex(
        @"\{(?<digest>MD5|SHA-1|SHA-256)\}(?:\{(?<salt>[^{}\s]{1,100})\})?[0-9a-fA-F]{32,64}(?![A-Za-z0-9+/])"
    )]
    private static partial Regex SpringDigest();

    [GeneratedRegex(
        @"(?<![\w$-])(?:unsalted_)?(?<digest>md5|sha1)\$(?<salt>[A-Za-z0-9]{0,100})\$[0-9a-f]{32,40}(?![A-Za-z0-9+/])"
    )]
    private static partial Regex DjangoDigest();

    // The digest, the format (1 is hashed) and the salt, as Microsoft's guide to migrating from SQL Membership joins
    // them.
    [GeneratedRegex(@"(?<![A-Za-z0-9+/])(?:(?<sha1>[A-Za-z0-9+/]{27})|[A-Za-z0-9+/]{43})=[|,]1[|,][A-Za-z0-9+/]{22}==")]
    private static partial Regex SqlMembership();

    [GeneratedRegex(@"\{(?:noop|CLEARTEXT|CLEAR|PLAIN)\}(?=\S)")]
    private static partial Regex PlainText();

    private sealed record Spelling(
        Regex Shape,
        Func<GroupCollection, HashSetting?> Read,
        ServerClue? Clue = null,
        string? Note = null
    );
}
