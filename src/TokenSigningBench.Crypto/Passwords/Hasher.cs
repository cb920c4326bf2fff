namespace TokenSigningBench.Crypto.Passwords;

/// <summary>Whose PBKDF2 a .NET server runs. Other schemes are the same with each.</summary>
public enum Hasher
{
    Framework,
    Fast,

    /// <summary>Ours, with concurrent checks side by side in SIMD lanes.</summary>
    Pooled,
}
