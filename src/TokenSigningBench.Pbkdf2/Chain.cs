using System.Runtime.CompilerServices;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// One block of one derivation's output, between two iterations: a chain of HMACs that depends on no other.
/// Every kernel reads this form, so a chain can move from one to another. It is as secret as the password.
/// </summary>
internal struct Chain
{
    /// <summary>The hash's state words after the key block with the inner pad, and after that with the outer.</summary>
    public Digest Inner,
        Outer;

    /// <summary>The last U, and the XOR of all so far (RFC 8018, section 5.2), as the hash outputs them.</summary>
    public Digest Last,
        Sum;
}

/// <summary>Room for the longest digest, SHA-512's.</summary>
[InlineArray(64)]
internal struct Digest
{
    private byte _first;
}
