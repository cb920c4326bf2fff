using System.Globalization;
using System.Security.Cryptography.X509Certificates;
using System.Text.RegularExpressions;
using Org.BouncyCastle.Math;
using TokenSigningBench.Audit.Inputs.Der;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>
/// What <c>openssl x509</c>, <c>rsa</c>, <c>ec</c> and <c>pkey</c> print with <c>-text</c>. People often cut the
/// numbers out.
/// </summary>
internal static partial class OpenSslTextReader
{
    private static readonly (string Name, X509KeyUsageFlags Flag)[] Usages =
    [
        ("Digital Signature", X509KeyUsageFlags.DigitalSignature),
        ("Non Repudiation", X509KeyUsageFlags.NonRepudiation),
        ("Key Encipherment", X509KeyUsageFlags.KeyEncipherment),
        ("Data Encipherment", X509KeyUsageFlags.DataEncipherment),
        ("Key Agreement", X509KeyUsageFlags.KeyAgreement),
        ("Certificate Sign", X509KeyUsageFlags.KeyCertSign),
        ("CRL Sign", X509KeyUsageFlags.CrlSign),
    ];

    /// <summary>To be called after the PEM blocks are read: a key that one of them holds is not added again.</summary>
    public static void Scan(string text, InputContents contents)
    {
        var headings = KeyHeading().Matches(text);
        foreach (var (index, heading) in headings.Index())
        {
            // A certificate's names and dates stand before its key, and its extensions after.
            var previousEnd = index == 0 ? 0 : headings[index - 1].Index;
            var nextStart = index + 1 < headings.Count ? headings[index + 1].Index : text.Length;
            var before = text[previousEnd..heading.Index].Split("Certificate:")[^1];
            var after = text[heading.Index..nextStart].Split("Certificate:")[0];
            contents.Try(() => Add(DerReader.Guard(() => Read(heading, before, after)), contents));
        }
    }

    private static void Add(FoundKey key, InputContents contents)
    {
        if (!contents.Has(key))
            contents.Add(key);
    }

    private static FoundKey Read(Match heading, string before, string after)
    {
        var isPrivate = heading.Groups["half"].Value == "Private";
        var key = heading.Groups["edwards"].Success
            ? new(KeyMaterial.Curve($"Ed{heading.Groups["edwards"]}")) { Public = Bytes(after, "pub") }
            : Sized(int.Parse(heading.Groups["bits"].ValueSpan, CultureInfo.InvariantCulture), heading, before, after);
        return key with
        {
            HasPrivateKey = isPrivate,
            Primes = heading.Groups["primes"].Success
                ? int.Parse(heading.Groups["primes"].ValueSpan, CultureInfo.InvariantCulture)
                : key.Primes,
            Certificate = isPrivate ? null : Certificate(before, after),
        };
    }

    private static FoundKey Sized(int bits, Match heading, string before, string after)
    {
        if ((Field(after, "ASN1 OID") ?? Field(after, "NIST CURVE")) is { } curve)
        {
            var spec = KeyMaterial.Curve(curve);
            var point = Bytes(after, "pub");
            return new(spec)
            {
                Public = point is [4, ..] && point.Length == 1 + (2 * ((spec.Bits + 7) / 8)) ? point : null,
            };
        }

        var isRsa =
            heading.Groups["rsa"].Success
            || heading.Groups["primes"].Success
            || Field(after, "Modulus") is not null
            || Field(before, "Public Key Algorithm")?.StartsWith("rsa", StringComparison.Ordinal) == true;
        if (!isRsa)
        {
            throw new InputException(
                "It has OpenSSL's text of a key that is neither RSA nor on a named curve. "
                    + "Give the key or its certificate."
            );
        }

        var modulus = new BigInteger(sign: 1, Bytes(after, "Modulus") ?? []);
        var exponent = (Field(after, "publicExponent") ?? Field(after, "Exponent"))?.Split(' ')[0];
        return modulus.BitLength == bits && exponent is [_, ..]
            ? KeyMaterial.Rsa(modulus, new(exponent))
            : new(KeyMaterial.RsaOf(bits));
    }

    private static CertificateFacts? Certificate(string before, string after)
    {
        if (
            Date(Field(before, "Not Before")) is not { } notBefore
            || Date(Field(before, "Not After")) is not { } notAfter
        )
        {
            return null;
        }

        // RSA-PSS names its hash on a line of its own.
        var hash = HashName().Match($"{Field(before, "Signature Algorithm")} {Field(before, "Hash Algorithm")}");
        var usage = KeyUsage().Match(after);
        var flags = Usages
            .Where(known => usage.Value.Contains(known.Name, StringComparison.Ordinal))
            .Sum(known => (int)known.Flag);
        return new(
            Field(before, "Subject") ?? "",
            Field(before, "Issuer") ?? "",
            notBefore,
            notAfter,
            hash.Success ? hash.Value.ToUpperInvariant() : null,
            usage.Success ? (X509KeyUsageFlags)flags : null,
            IsAuthority: after.Contains("CA:TRUE", StringComparison.Ordinal)
        );
    }

    private static DateTimeOffset? Date(string? text) =>
        DateTimeOffset.TryParseExact(
            text,
            ["MMM d HH:mm:ss yyyy 'GMT'", "yyyy-MM-dd HH:mm:ss'Z'"],
            CultureInfo.InvariantCulture,
            DateTimeStyles.AllowInnerWhite | DateTimeStyles.AssumeUniversal,
            out var date
        )
            ? date
            : null;

    private static string? Field(string text, string name) => Find(text, name)?.Groups["value"].Value.Trim();

    private static byte[]? Bytes(string text, string name) =>
        Find(text, name)?.Groups["hex"].Value is [_, ..] hex
            ? Convert.FromHexString(string.Concat(hex.Where(char.IsAsciiHexDigit)))
            : null;

    private static Match? Find(string text, string name) =>
        Fields()
            .Matches(text)
            .FirstOrDefault(field =>
                field.Groups["name"].Value.Trim().Equals(name, StringComparison.OrdinalIgnoreCase)
            );

    [GeneratedRegex(
        @"(?:(?<rsa>RSA )|ED(?<edwards>25519|448) )?(?<half>Public|Private)[- ]Key:(?(edwards)| \((?<bits>[0-9]{1,6}) bit(?:, (?<primes>[0-9]{1,2}) primes)?\))"
    )]
    private static partial Regex KeyHeading();

    [GeneratedRegex(
        @"^(?>[ \t>]*)(?<name>[A-Za-z][A-Za-z0-9 ]{1,30})(?:\([0-9]+ bit\))?:(?<value>.*)(?<hex>(?:\n[ \t>]*(?:[0-9a-f]{2}:)*[0-9a-f]{2}:?[ \t]*$)*)",
        RegexOptions.Multiline
    )]
    private static partial Regex Fields();

    [GeneratedRegex("sha(?:1|224|256|384|512)|md5", RegexOptions.IgnoreCase)]
    private static partial Regex HashName();

    [GeneratedRegex(@"X509v3 Key Usage:.*\n.*")]
    private static partial Regex KeyUsage();
}
