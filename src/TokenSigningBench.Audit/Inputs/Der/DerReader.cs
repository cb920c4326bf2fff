using System.Formats.Asn1;
using System.Security.Cryptography.X509Certificates;
using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Asn1.Sec;
using Org.BouncyCastle.Asn1.X509;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.Der;

/// <summary>Tells the binary formats apart by the shape of their outer SEQUENCE.</summary>
internal sealed class DerReader : IInputFormat
{
    public bool Recognises(InputStream input) => IsDer(input.Head);

    public void Read(InputStream input, InputContents contents) =>
        Read(input.IsSmall ? input.Head.ToArray() : throw new InputException(Limits.ItemTooLarge), contents);

    /// <summary>
    /// A SEQUENCE whose first member is an INTEGER, an OID or a SEQUENCE. Text that starts with '0' is not one.
    /// </summary>
    public static bool IsDer(ReadOnlySpan<byte> bytes)
    {
        if (bytes is not [0x30, >= 0x80 and <= 0x84, ..])
            return bytes is [0x30, < 0x80, 0x02, 0x01, ..] or [0x30, < 0x80, 0x30, < 0x20, 0x06, ..];

        var header = 2 + (bytes[1] & 0x7F);
        return bytes.Length <= header || bytes[header] is 0x02 or 0x06 or 0x30;
    }

    /// <summary>
    /// The whole value's length by its own header; null if it is no SEQUENCE, or has BER's indefinite length.
    /// </summary>
    public static long? DeclaredLength(ReadOnlySpan<byte> bytes) =>
        bytes is [0x30, <= 0x84, ..]
        && AsnDecoder.TryDecodeLength(bytes[1..], AsnEncodingRules.BER, out var content, out var lengthBytes)
            ? 1L + lengthBytes + content
            : null;

    public static void Read(byte[] der, InputContents contents) => Keys(der, contents).ForEach(contents.Add);

    public static List<FoundKey> Keys(byte[] der, InputContents contents) => Guard(() => Parse(der, contents));

    public static FoundKey Certificate(byte[] der)
    {
        using var certificate = X509CertificateLoader.LoadCertificate(der);
        var facts = new CertificateFacts(
            certificate.Subject,
            certificate.Issuer,
            certificate.NotBefore.ToUniversalTime(),
            certificate.NotAfter.ToUniversalTime(),
            KeyCertificates.SignatureHash(certificate),
            certificate.Extensions.OfType<X509KeyUsageExtension>().FirstOrDefault()?.KeyUsages,
            certificate.Extensions.OfType<X509BasicConstraintsExtension>().FirstOrDefault()?.CertificateAuthority
                ?? certificate.Version < 3
        );
        return KeyMaterial.FromPublic(
            SubjectPublicKeyInfo.GetInstance(certificate.PublicKey.ExportSubjectPublicKeyInfo())
        ) with
        {
            Certificate = facts,
        };
    }

    /// <summary>
    /// The parsers answer malformed input with many kinds of exception, and some quote the input in the message.
    /// To a user they all mean one thing.
    /// </summary>
    public static T Guard<T>(Func<T> parse)
    {
        try
        {
            return parse();
        }
        catch (Exception error) when (error is not (InputException or OperationCanceledException))
        {
            throw new InputException(
                error is EndOfStreamException
                    ? "It is cut off: a key or certificate ends early. Copy it again, as binary."
                    : "It is damaged: a key or certificate in it is not valid. Export it again."
            );
        }
    }

    private static List<FoundKey> Parse(byte[] der, InputContents contents)
    {
        if (DeclaredLength(der) is { } length && length > der.Length)
        {
            throw new InputException(
                $"It is cut off: it should have {Format.Whole(length)} bytes and has {Format.Whole(der.Length)}. "
                    + "Copy it again, as binary."
            );
        }

        using var stream = new Asn1InputStream(der);
        var sequence = (Asn1Sequence)stream.ReadObject();
        return sequence.ToArray() switch
        {
            [DerInteger, Asn1Sequence, Asn1OctetString, ..] =>
            [
                KeyMaterial.FromPrivate(PrivateKeyInfo.GetInstance(sequence)),
            ],
            [DerInteger, Asn1Sequence, ..] => PfxReader.Read(sequence, contents),
            [DerInteger, Asn1OctetString, ..] => [Sec1Key(ECPrivateKeyStructure.GetInstance(sequence))],
            [DerInteger modulus, DerInteger exponent] =>
            [
                KeyMaterial.Rsa(modulus.PositiveValue, exponent.PositiveValue),
            ],
            [DerInteger, DerInteger, ..] and { Length: >= 9 } => [KeyMaterial.Rsa(sequence)],
            [Asn1Sequence, DerBitString] => [KeyMaterial.FromPublic(SubjectPublicKeyInfo.GetInstance(sequence))],
            [Asn1Sequence, Asn1OctetString] => EncryptedKey(EncryptedPrivateKeyInfo.GetInstance(sequence), contents),
            [Asn1Sequence, Asn1Sequence, DerBitString] => [Certificate(sequence.GetEncoded())],
            [DerObjectIdentifier type, _] when type.Equals(PkcsObjectIdentifiers.SignedData) => Pkcs7(
                ContentInfo.GetInstance(sequence)
            ),
            _ => throw new InputException("It is DER, but no certificate, key or PFX."),
        };
    }

    private static FoundKey Sec1Key(ECPrivateKeyStructure key) =>
        KeyMaterial.Ec(key.Parameters as DerObjectIdentifier, key.GetKey());

    private static List<FoundKey> EncryptedKey(EncryptedPrivateKeyInfo key, InputContents contents) =>
        Parse(
            contents.Passwords.Open(
                contents.Name,
                new PasswordCipher(key.EncryptionAlgorithm, key.GetEncryptedData()).Decrypt
            ),
            contents
        );

    private static List<FoundKey> Pkcs7(ContentInfo bundle) =>
        [
            .. SignedData
                .GetInstance(bundle.Content)
                .Certificates.Select(certificate => Certificate(certificate.GetEncoded())),
        ];
}
