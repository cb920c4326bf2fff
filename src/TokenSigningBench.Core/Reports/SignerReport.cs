using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Reports;

/// <summary>The rates of a key that a token or the system's store holds.</summary>
internal static class SignerReport
{
    public static string Describe(IReadOnlyList<SignerRate> rates)
    {
        var each = Format.List(rates.Select(rate => Format.Number(rate.PerSecond)));
        return $"With {Format.List(rates.Select(rate => $"{rate.AtOnce}"))} at once, it made {each} signatures a second.";
    }
}
