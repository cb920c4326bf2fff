namespace TokenSigningBench.Pbkdf2;

/// <summary>The code that computes a derivation.</summary>
public enum Pbkdf2Path
{
    /// <summary><see cref="System.Security.Cryptography.Rfc2898DeriveBytes"/> itself.</summary>
    Framework,

    /// <summary>
    /// The compression function of the OpenSSL that .NET loaded, with up to four blocks taking turns. Linux only.
    /// </summary>
    LibCrypto,

    /// <summary>Several blocks at once in 128-bit vectors.</summary>
    Lanes128,

    /// <summary>Several blocks at once in 256-bit vectors.</summary>
    Lanes256,

    /// <summary>Several blocks at once in 512-bit vectors.</summary>
    Lanes512,

    /// <summary>One block of SHA-512 in managed code, on a CPU with AVX-512.</summary>
    Scalar,
}
