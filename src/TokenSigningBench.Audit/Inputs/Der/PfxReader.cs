using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Generators;
using Org.BouncyCastle.Crypto.Macs;
using Org.BouncyCastle.Security;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs.Der;

/// <summary>
/// PKCS #12 (RFC 7292). The platform's loader would hide what a diagnosis needs (the ciphers and iteration counts),
/// answers every fault alike, and on some systems writes the key to disk.
/// </summary>
internal sealed class PfxReader
{
    // RFC 9579. Such a MAC is not checked: the decryption shows whether the password is right.
    private const string Pbmac1 = "1.2.840.113549.1.5.14";

    private readonly List<FoundKey> _keys = [];
    private readonly List<PasswordCipher> _ciphers = [];

    public static List<FoundKey> Read(Asn1Sequence sequence, InputContents contents)
    {
        var pfx = Pfx.GetInstance(sequence);
        var content = Asn1OctetString.GetInstance(pfx.AuthSafe.Content).GetOctets();
        var mac = pfx.MacData?.Mac.DigestAlgorithm.Algorithm.Id is null or Pbmac1 ? null : pfx.MacData;
        int[] macIterations = mac is null ? [] : [PasswordCipher.CheckIterations(mac.IterationCount)];
        var reader = contents.Passwords.Open(
            contents.Name,
            password => mac is null || MacMatches(mac, content, password) ? Open(content, password) : null
        );

        var facts = new PfxFacts(
            [.. reader._ciphers.Select(cipher => cipher.Family).Distinct()],
            [.. macIterations, .. reader._ciphers.Select(cipher => cipher.Iterations)],
            reader._keys.Count(key => key.HasPrivateKey),
            reader._keys.Count(key => key.Certificate is not null)
        );
        return reader._keys.Count > 0
            ? [.. reader._keys.Select(key => key with { Pfx = facts })]
            : throw new InputException("It is a PFX with no certificate and no key.");
    }

    private static bool MacMatches(MacData mac, byte[] content, string password)
    {
        foreach (var terminated in PasswordCipher.Terminations(password))
        {
            var digest = DigestUtilities.GetDigest(mac.Mac.DigestAlgorithm.Algorithm);
            var generator = new Pkcs12ParametersGenerator(digest);
            var passwordBytes = PbeParametersGenerator.Pkcs12PasswordToBytes(password.ToCharArray(), terminated);
            generator.Init(passwordBytes, mac.GetSalt(), mac.IterationCount.IntValue);
            var hmac = new HMac(digest);
            hmac.Init(generator.GenerateDerivedMacParameters(digest.GetDigestSize() * 8));
            if (MacUtilities.DoFinal(hmac, content).SequenceEqual(mac.Mac.Digest.GetOctets()))
                return true;
        }

        return false;
    }

    // Null for a wrong password.
    private static PfxReader? Open(byte[] content, string password)
    {
        var reader = new PfxReader();
        foreach (var safe in AuthenticatedSafe.GetInstance(content).GetContentInfo())
        {
            var encrypted = safe.ContentType.Equals(PkcsObjectIdentifiers.EncryptedData)
                ? EncryptedData.GetInstance(safe.Content)
                : null;
            var bags = encrypted is null
                ? Asn1OctetString.GetInstance(safe.Content).GetOctets()
                : reader.Decrypt(new(encrypted.EncryptionAlgorithm, encrypted.Content.GetOctets()), password);
            if (
                bags is null
                || !Asn1Sequence.GetInstance(bags).All(bag => reader.ReadBag(SafeBag.GetInstance(bag), password))
            )
            {
                return null;
            }
        }

        return reader;
    }

    private bool ReadBag(SafeBag bag, string password)
    {
        if (bag.BagID.Equals(PkcsObjectIdentifiers.CertBag))
        {
            var certificate = CertBag.GetInstance(bag.BagValueEncodable).CertValueEncodable;
            _keys.Add(DerReader.Certificate(Asn1OctetString.GetInstance(certificate).GetOctets()));
        }
        else if (bag.BagID.Equals(PkcsObjectIdentifiers.KeyBag))
        {
            _keys.Add(KeyMaterial.FromPrivate(PrivateKeyInfo.GetInstance(bag.BagValueEncodable)));
        }
        else if (bag.BagID.Equals(PkcsObjectIdentifiers.Pkcs8ShroudedKeyBag))
        {
            var shrouded = EncryptedPrivateKeyInfo.GetInstance(bag.BagValueEncodable);
            if (Decrypt(new(shrouded.EncryptionAlgorithm, shrouded.GetEncryptedData()), password) is not { } plain)
                return false;
            _keys.Add(KeyMaterial.FromPrivate(PrivateKeyInfo.GetInstance(plain)));
        }

        return true;
    }

    private byte[]? Decrypt(PasswordCipher cipher, string password)
    {
        // An ordinary file has two derivations. Without this, one with many could run for hours.
        _ciphers.Add(cipher);
        if (_ciphers.Sum(each => (long)each.Iterations) > 2L * Limits.PasswordIterations)
        {
            throw new InputException(
                $"Its parts need more than {Format.Whole(2L * Limits.PasswordIterations)} iterations together, "
                    + "which is the limit. Export it again with fewer."
            );
        }
        return cipher.Decrypt(password);
    }
}
