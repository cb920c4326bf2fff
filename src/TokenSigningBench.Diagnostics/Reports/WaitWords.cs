using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>Says how a wait for a slow login went.</summary>
internal static class WaitWords
{
    public static string Of(Waited waited)
    {
        var (time, limit) = (Format.Time(waited.Ms), Format.Time(waited.LimitMs));
        var before = waited.BeforeMs is { } ms ? $" Before that, a login took {Format.Time(ms)}." : "";
        return (waited.Began, waited.IsExplained) switch
        {
            (null, _) => $"In {time} of waiting, no login took longer than {limit} or failed.",
            ({ } began, true) => $"It began at {Format.Second(began)}, and was caught after {time} of waiting.{before}",
            ({ } began, false) =>
                $"In {time} of waiting, {Format.Count(waited.SlowLogins, "login was", "logins were")} "
                    + $"slower than {limit} or failed, the first at {Format.Second(began)}. "
                    + $"The full watch could not explain that.{before}",
        };
    }
}
