using System.Security.Cryptography;
using System.Text;
using Org.BouncyCastle.Asn1;
using Org.BouncyCastle.Asn1.Nist;
using Org.BouncyCastle.Asn1.Pkcs;
using Org.BouncyCastle.Asn1.X509;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Generators;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Security;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Pbkdf2;

namespace TokenSigningBench.Audit.Inputs.Der;

/// <summary>
/// Data under a password: PBES2 (RFC 8018), or the older schemes of PKCS #12 (RFC 7292) and PKCS #5. The libraries'
/// one-call decryption neither tells the cipher and its iterations nor limits them.
/// </summary>
internal sealed class PasswordCipher
{
    private static readonly Cipher[] Ciphers =
    [
        new(NistObjectIdentifiers.IdAes128Cbc, "AES-128-CBC", "AES", 16),
        new(NistObjectIdentifiers.IdAes192Cbc, "AES-192-CBC", "AES", 24),
        new(NistObjectIdentifiers.IdAes256Cbc, "AES-256-CBC", "AES", 32),
        new(PkcsObjectIdentifiers.DesEde3Cbc, "DES-EDE3-CBC", "3DES", 24),
    ];

    private static readonly Dictionary<DerObjectIdentifier, string> OlderSchemes = new()
    {
        [PkcsObjectIdentifiers.PbeWithShaAnd3KeyTripleDesCbc] = "3DES",
        [PkcsObjectIdentifiers.PbeWithShaAnd2KeyTripleDesCbc] = "3DES",
        [PkcsObjectIdentifiers.PbeWithShaAnd128BitRC2Cbc] = "RC2",
        [PkcsObjectIdentifiers.PbewithShaAnd40BitRC2Cbc] = "RC2",
        [PkcsObjectIdentifiers.PbeWithMD5AndDesCbc] = "DES",
        [PkcsObjectIdentifiers.PbeWithSha1AndDesCbc] = "DES",
    };

    private static readonly Dictionary<DerObjectIdentifier, HashAlgorithmName> Prfs = new()
    {
        [PkcsObjectIdentifiers.IdHmacWithSha1] = HashAlgorithmName.SHA1,
        [PkcsObjectIdentifiers.IdHmacWithSha256] = HashAlgorithmName.SHA256,
        [PkcsObjectIdentifiers.IdHmacWithSha384] = HashAlgorithmName.SHA384,
        [PkcsObjectIdentifiers.IdHmacWithSha512] = HashAlgorithmName.SHA512,
    };

    /// <summary>
    /// Reads the parameters, and refuses an unknown cipher or an endless derivation before any password is tried.
    /// </summary>
    public PasswordCipher(AlgorithmIdentifier algorithm, byte[] data)
    {
        if (OlderSchemes.TryGetValue(algorithm.Algorithm, out var family))
        {
            Family = family;
            Iterations = CheckIterations(Pkcs12PbeParams.GetInstance(algorithm.Parameters).Iterations);
            Decrypt = password => DecryptOlder(algorithm, password, data);
            return;
        }

        var scheme = PbeS2Parameters.GetInstance(ParametersOf(algorithm, PkcsObjectIdentifiers.IdPbeS2));
        var kdf = Pbkdf2Params.GetInstance(ParametersOf(scheme.KeyDerivationFunc, PkcsObjectIdentifiers.IdPbkdf2));
        var cipherId = scheme.EncryptionScheme.Algorithm;
        var cipher = Array.Find(Ciphers, known => known.Oid.Equals(cipherId)) ?? throw Unsupported(cipherId.Id);
        Family = cipher.Family;
        Iterations = CheckIterations(kdf.IterationCount);
        var prf = Prfs.TryGetValue(kdf.Prf.Algorithm, out var hash) ? hash : throw Unsupported(kdf.Prf.Algorithm.Id);
        var iv = Asn1OctetString.GetInstance(scheme.EncryptionScheme.Parameters).GetOctets();
        Decrypt = password =>
        {
            var key = FastPbkdf2.Pbkdf2(
                Encoding.UTF8.GetBytes(password),
                kdf.GetSalt(),
                Iterations,
                prf,
                cipher.KeyBytes
            );
            return Run(CipherUtilities.GetCipher(cipher.Oid), new ParametersWithIV(new KeyParameter(key), iv), data);
        };
    }

    public string Family { get; }

    public int Iterations { get; }

    /// <summary>Returns null for a wrong password.</summary>
    public Func<string, byte[]?> Decrypt { get; }

    /// <summary>OpenSSL's traditional PEM encryption (RFC 1421's DEK-Info, with EVP_BytesToKey).</summary>
    public static byte[]? DecryptPem(string name, byte[] iv, string password, byte[] data)
    {
        var cipher = Array.Find(Ciphers, known => known.PemName == name) ?? throw Unsupported(name);
        var generator = new OpenSslPbeParametersGenerator();
        generator.Init(Encoding.UTF8.GetBytes(password), iv[..8]);
        var key = generator.GenerateDerivedMacParameters(cipher.KeyBytes * 8);
        return Run(CipherUtilities.GetCipher(cipher.Oid), new ParametersWithIV(key, iv), data);
    }

    /// <summary>
    /// PKCS #12 ends a password with two zero bytes, and writers differ on whether an empty one has them.
    /// </summary>
    public static bool[] Terminations(string password) => password.Length == 0 ? [true, false] : [true];

    public static int CheckIterations(Org.BouncyCastle.Math.BigInteger count) =>
        count is { SignValue: > 0, BitLength: < 32, IntValue: <= Limits.PasswordIterations }
            ? count.IntValue
            : throw new InputException(
                $"Its password's iteration count is outside the limit, 1 to {Format.Whole(Limits.PasswordIterations)}. "
                    + "Export it again with fewer."
            );

    private static InputException Unsupported(string name) =>
        new(
            $"It uses an unsupported cipher ({Format.Shorten(name)}). "
                + "Export it again with AES-256 and PBKDF2, as OpenSSL 3 does by default."
        );

    private static Asn1Encodable ParametersOf(AlgorithmIdentifier algorithm, DerObjectIdentifier expected) =>
        algorithm.Algorithm.Equals(expected) ? algorithm.Parameters : throw Unsupported(algorithm.Algorithm.Id);

    private static byte[]? DecryptOlder(AlgorithmIdentifier algorithm, string password, byte[] data) =>
        Terminations(password)
            .Select(terminated => PbeUtilities.GenerateCipherParameters(algorithm, password.ToCharArray(), terminated))
            .Select(key => Run((IBufferedCipher)PbeUtilities.CreateEngine(algorithm), key, data))
            .FirstOrDefault(plain => plain is not null);

    // A wrong password passes the padding check once in 256 tries, so the result must also be one whole SEQUENCE.
    private static byte[]? Run(IBufferedCipher cipher, ICipherParameters key, byte[] data)
    {
        try
        {
            cipher.Init(forEncryption: false, key);
            var plain = cipher.DoFinal(data);
            return DerReader.DeclaredLength(plain) == plain.Length || plain is [0x30, 0x80, .., 0, 0] ? plain : null;
        }
        catch (InvalidCipherTextException)
        {
            return null;
        }
    }

    private sealed record Cipher(DerObjectIdentifier Oid, string PemName, string Family, int KeyBytes);
}
