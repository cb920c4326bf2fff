using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>A changed case beside its control.</summary>
/// <param name="Where">Says which of several like comparisons this is: "at RSA-4096".</param>
internal sealed record Contrast(string Where, Measurement Changed, Measurement Control)
{
    public Ratio Ratio => Ratio.Of(Changed, Control);
}

/// <summary>Puts comparisons into sentences that claim no more than the measurements show.</summary>
internal static class Contrasts
{
    /// <summary>Pairs each changed case with its control, where the run has it.</summary>
    public static IEnumerable<Contrast> Pair(
        IEnumerable<Measurement> changed,
        Func<Measurement, Measurement?> control,
        Func<Measurement, string> where
    )
    {
        foreach (var measurement in changed)
        {
            if (control(measurement) is { } found && !ReferenceEquals(found, measurement))
                yield return new(where(measurement), measurement, found);
        }
    }

    /// <summary>Whether a change matters; nothing if the run has no contrast for it.</summary>
    /// <param name="change">The sentence's subject: "RS512 in place of RS256".</param>
    public static IEnumerable<string> Effect(string change, IEnumerable<Contrast> contrasts)
    {
        var all = contrasts.ToList();
        if (all.Count == 0)
            yield break;

        var real = all.Where(contrast => contrast.Ratio.IsMeasurable).ToList();
        if (real.Count == 0)
        {
            var widest = all.OrderByDescending(contrast => Math.Abs(contrast.Ratio.Value - 1)).First();
            var gap = all.Count > 1 ? $"the widest gap is {Describe(widest)}" : Describe(widest);
            yield return $"{change} {NoDifference(all.Select(contrast => contrast.Ratio))} ({gap}).";
            yield break;
        }

        var rest =
            real.Count < all.Count
                ? $"; elsewhere it {NoDifference(all.Except(real).Select(contrast => contrast.Ratio))}"
                : "";
        yield return $"{change} changes the time to {Format.List(real.Select(Describe))}{rest}.";
    }

    /// <summary>"6.89 ± 0.04× as long as RSA-2048", or that the two cannot be told apart.</summary>
    public static string Against(Measurement measurement, Measurement control, string controlName)
    {
        var ratio = Ratio.Of(measurement, control);
        if (ratio.IsMeasurable)
            return $"{Figures.Times(ratio)} as long as {controlName}";
        return ratio.IsTooNoisy
            ? $"too noisy to compare with {controlName}"
            : $"no measurable difference from {controlName}";
    }

    /// <summary>
    /// The predicate for ratios that show no difference, which is no finding if noise could hide a large one.
    /// </summary>
    public static string NoDifference(params IEnumerable<Ratio> ratios) =>
        ratios.Any(ratio => ratio.IsTooNoisy) ? "was too noisy to judge" : "makes no measurable difference";

    private static string Describe(Contrast contrast) => $"{Figures.Times(contrast.Ratio)} {contrast.Where}".TrimEnd();
}
