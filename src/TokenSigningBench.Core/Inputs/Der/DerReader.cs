using System.Security.Cryptography.X509Certificates;
using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Asn1.Sec;
using Org.BouncyCastle.Asn1.X509;
using Org.BouncyCastle.Asn1.X9;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.Der;

/// <summary>Tells the binary formats apart by the shape of their outer SEQUENCE.</summary>
internal static class DerReader
{
    /// <summary>A SEQUENCE whose first member is an INTEGER, an OID or a SEQUENCE. Text that starts with '0' is not one.</summary>
    public static bool Recognises(ReadOnlySpan<byte> bytes) =>
        bytes is [0x30, <= 0x84 and var length, ..]
        && (length < 0x80 ? 2 : 2 + (length & 0x7F)) is var header
        && (
            length < 0x80
                ? bytes[2..] is [0x02, 0x01, ..] or [0x30, < 0x20, 0x06, ..]
                : bytes.Length <= header || bytes[header] is 0x02 or 0x06 or 0x30
        );

    /// <summary>The whole value's length by its own header; null if it is no SEQUENCE, or has BER's indefinite length.</summary>
    public static long? DeclaredLength(ReadOnlySpan<byte> bytes)
    {
        if (bytes is not [0x30, not 0x80 and <= 0x84 and var first, ..])
            return null;

        var (count, length) = first < 0x80 ? (0, first) : (first & 0x7F, 0L);
        for (var i = 0; i < count; i++)
            length = (length << 8) | (2 + i < bytes.Length ? bytes[2 + i] : 0xFFu);
        return 2 + count + length;
    }

    public static void Read(byte[] der, InputContents contents) => Keys(der, contents).ForEach(contents.Add);

    /// <param name="decrypt">Returns null, or nonsense, for a wrong password.</param>
    public static void ReadEncrypted(InputContents contents, Func<string, byte[]?> decrypt) =>
        Read(Guard(() => Decrypt(contents, decrypt)), contents);

    public static List<FoundKey> Keys(byte[] der, InputContents contents) =>
        Guard(() =>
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
            return (List<FoundKey>)(
                sequence.ToArray() switch
                {
                    [DerInteger, Asn1Sequence, ..] and not [_, _, Asn1OctetString, ..] => PfxReader.Read(sequence, contents),
                    [DerInteger, Asn1Sequence, Asn1OctetString, ..] => [KeyMaterial.FromPrivate(PrivateKeyInfo.GetInstance(sequence))],
                    [DerInteger, Asn1OctetString, ..] =>
                    [
                        KeyMaterial.FromPrivate(
                            new PrivateKeyInfo(
                                new AlgorithmIdentifier(
                                    X9ObjectIdentifiers.IdECPublicKey,
                                    ECPrivateKeyStructure.GetInstance(sequence).Parameters
                                ),
                                sequence
                            )
                        ),
                    ],
                    [DerInteger modulus, DerInteger exponent] =>
                    [
                        KeyMaterial.Rsa(modulus.PositiveValue.ToByteArrayUnsigned(), exponent.PositiveValue.ToByteArrayUnsigned()),
                    ],
                    [DerInteger, DerInteger, _, _, _, _, _, _, _, ..] =>
                    [
                        KeyMaterial.FromPrivate(
                            new PrivateKeyInfo(new AlgorithmIdentifier(PkcsObjectIdentifiers.RsaEncryption, DerNull.Instance), sequence)
                        ),
                    ],
                    [Asn1Sequence, DerBitString] => [KeyMaterial.FromPublic(SubjectPublicKeyInfo.GetInstance(sequence))],
                    [Asn1Sequence algorithm, Asn1OctetString data] => Keys(
                        Decrypt(contents, new PasswordCipher(AlgorithmIdentifier.GetInstance(algorithm), data.GetOctets()).Decrypt),
                        contents
                    ),
                    [Asn1Sequence, Asn1Sequence, DerBitString] => [Certificate(sequence.GetEncoded())],
                    [DerObjectIdentifier type, _] when type.Equals(PkcsObjectIdentifiers.SignedData) =>
                    [
                        .. SignedData
                            .GetInstance(ContentInfo.GetInstance(sequence).Content)
                            .Certificates.Select(certificate => Certificate(certificate.GetEncoded())),
                    ],
                    _ => throw new InputException("It is DER, but no certificate, key or PFX."),
                }
            );
        });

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
            certificate.Extensions.OfType<X509BasicConstraintsExtension>().FirstOrDefault()?.CertificateAuthority ?? certificate.Version < 3
        );
        return KeyMaterial.FromPublic(SubjectPublicKeyInfo.GetInstance(certificate.PublicKey.ExportSubjectPublicKeyInfo())) with
        {
            Certificate = facts,
        };
    }

    /// <summary>Whether decrypted bytes are one whole SEQUENCE. A wrong password passes the padding check once in 256 tries.</summary>
    public static bool IsWhole(byte[]? bytes) =>
        bytes is not null && (DeclaredLength(bytes) == bytes.Length || bytes is [0x30, 0x80, .., 0, 0]);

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

    private static byte[] Decrypt(InputContents contents, Func<string, byte[]?> decrypt) =>
        contents.Passwords.Open(contents.Name, password => decrypt(password) is var plain && IsWhole(plain) ? plain : null);
}
