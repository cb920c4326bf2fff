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
using TokenSigningBench.Core.Text;
using TokenSigningBench.Pbkdf2;

namespace TokenSigningBench.Core.Inputs.Der;

/// <summary>Data under a password: PBES2 (RFC 8018), or the older schemes of PKCS #12 (RFC 7292) and PKCS #5.</summary>
internal sealed class PasswordCipher
{
    private static readonly (DerObjectIdentifier Oid, string Pem, string Family, int KeyBytes)[] Ciphers =
    [
        (NistObjectIdentifiers.IdAes128Cbc, "AES-128-CBC", "AES", 16),
        (NistObjectIdentifiers.IdAes192Cbc, "AES-192-CBC", "AES", 24),
        (NistObjectIdentifiers.IdAes256Cbc, "AES-256-CBC", "AES", 32),
        (PkcsObjectIdentifiers.DesEde3Cbc, "DES-EDE3-CBC", "3DES", 24),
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

    private readonly Func<string, byte[]?> _decrypt;

    /// <summary>Reads the parameters, and refuses an unknown cipher or an endless derivation before any password is tried.</summary>
    public PasswordCipher(AlgorithmIdentifier algorithm, byte[] data)
    {
        if (OlderSchemes.TryGetValue(algorithm.Algorithm, out var family))
        {
            (Family, Iterations) = (family, CheckIterations(Pkcs12PbeParams.GetInstance(algorithm.Parameters).Iterations));

            // An empty password has two encodings in PKCS #12, and writers differ.
            byte[]? With(string password, bool terminated) =>
                Run(
                    (IBufferedCipher)PbeUtilities.CreateEngine(algorithm),
                    PbeUtilities.GenerateCipherParameters(algorithm, password.ToCharArray(), terminated),
                    data
                );
            _decrypt = password =>
                With(password, true) is var plain && (DerReader.IsWhole(plain) || password.Length > 0) ? plain : With(password, false);
            return;
        }

        var scheme = algorithm.Algorithm.Equals(PkcsObjectIdentifiers.IdPbeS2)
            ? PbeS2Parameters.GetInstance(algorithm.Parameters)
            : throw Unsupported(algorithm.Algorithm.Id);
        var kdf = scheme.KeyDerivationFunc.Algorithm.Equals(PkcsObjectIdentifiers.IdPbkdf2)
            ? Pbkdf2Params.GetInstance(scheme.KeyDerivationFunc.Parameters)
            : throw Unsupported(scheme.KeyDerivationFunc.Algorithm.Id);
        var cipher = Array.Find(Ciphers, known => known.Oid.Equals(scheme.EncryptionScheme.Algorithm));
        Family = cipher.Family ?? throw Unsupported(scheme.EncryptionScheme.Algorithm.Id);
        Iterations = CheckIterations(kdf.IterationCount);
        var prf = Prfs.TryGetValue(kdf.Prf.Algorithm, out var hash) ? hash : throw Unsupported(kdf.Prf.Algorithm.Id);
        var iv = Asn1OctetString.GetInstance(scheme.EncryptionScheme.Parameters).GetOctets();
        _decrypt = password =>
            Run(
                CipherUtilities.GetCipher(cipher.Oid),
                new ParametersWithIV(
                    new KeyParameter(FastPbkdf2.Pbkdf2(Encoding.UTF8.GetBytes(password), kdf.GetSalt(), Iterations, prf, cipher.KeyBytes)),
                    iv
                ),
                data
            );
    }

    public string Family { get; }

    public int Iterations { get; }

    /// <summary>Null, or nonsense, for a wrong password.</summary>
    public byte[]? Decrypt(string password) => _decrypt(password);

    /// <summary>OpenSSL's traditional PEM encryption (RFC 1421's DEK-Info, with EVP_BytesToKey).</summary>
    public static byte[]? DecryptPem(string name, byte[] iv, string password, byte[] data)
    {
        var cipher = Array.Find(Ciphers, known => known.Pem == name);
        var generator = new OpenSslPbeParametersGenerator();
        generator.Init(Encoding.UTF8.GetBytes(password), iv[..8]);
        return Run(
            CipherUtilities.GetCipher(cipher.Oid ?? throw Unsupported(name)),
            new ParametersWithIV(generator.GenerateDerivedMacParameters(cipher.KeyBytes * 8), iv),
            data
        );
    }

    public static int CheckIterations(Org.BouncyCastle.Math.BigInteger count) =>
        count is { SignValue: > 0, BitLength: < 32, IntValue: <= Limits.PasswordIterations }
            ? count.IntValue
            : throw new InputException(
                $"Its password's iteration count is outside the limit, 1 to {Format.Whole(Limits.PasswordIterations)}. "
                    + "Export it again with fewer."
            );

    public static InputException Unsupported(string name) =>
        new(
            $"It uses an unsupported cipher ({Format.Shorten(name)}). "
                + "Export it again with AES-256 and PBKDF2, as OpenSSL 3 does by default."
        );

    private static byte[]? Run(IBufferedCipher cipher, ICipherParameters key, byte[] data)
    {
        try
        {
            cipher.Init(forEncryption: false, key);
            return cipher.DoFinal(data);
        }
        catch (InvalidCipherTextException)
        {
            return null;
        }
    }
}
