using CsCheck;

namespace TokenSigningBench.Pbkdf2.Tests;

internal static class Seeded
{
    /// <summary>The same values on every run. CsCheck's own seed fixes only the first.</summary>
    public static IEnumerable<T> Take<T>(this Gen<T> generator, int count)
    {
        var random = new PCG(1, 20260101);
        return Enumerable.Range(0, count).Select(index => generator.Generate(random, null, out _));
    }
}
