using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>The rates of a key that a token or the system's store holds.</summary>
public static class SignerReport
{
    public static string Describe(IReadOnlyList<SignerRate> rates)
    {
        var each = Format.List(rates.Select(rate => Format.Number(rate.PerSecond)));
        return $"With {Format.List(rates.Select(rate => $"{rate.AtOnce}"))} at once, "
            + $"it made {each} signatures a second.";
    }
}
