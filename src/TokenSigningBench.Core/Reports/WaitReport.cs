using TokenSigningBench.Core.Diagnostics.Reading.DotNet;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>The whole of a wait for a slow login.</summary>
internal static class WaitReport
{
    public static Block[] Lead(Waited waited) => [new Paragraph(Summary(waited))];

    public static Block[] Chart(Waited? waited)
    {
        if (waited?.Times is not [var first, .., var last])
            return [];

        double Minutes(LoginTime point) => (point.At - first.At).TotalMinutes;
        return
        [
            new LineChart(
                "login-time",
                "Login time over the wait",
                $"Minutes after {Format.Second(first.At)}",
                "ms",
                [
                    new("The slowest login", [.. waited.Times.Select(point => (Minutes(point), point.MaxMs))]),
                    new("The limit", [(0, waited.LimitMs), (Minutes(last), waited.LimitMs)], IsModel: true),
                ]
            ),
        ];
    }

    public static string Summary(Waited waited)
    {
        var (time, limit) = (Format.Time(waited.Ms), Format.Time(waited.LimitMs));
        var before = waited.BeforeMs is { } ms ? $" Before that, a login took {Format.Time(ms)}." : "";
        return (waited.Began, waited.IsExplained) switch
        {
            (null, _) => $"In {time} of waiting, no login took longer than {limit} or failed.",
            ({ } began, true) => $"It began at {Format.Second(began)}, and was caught after {time} of waiting.{before}",
            ({ } began, false) =>
                $"In {time} of waiting, {Format.Count(waited.SlowLogins, "login was", "logins were")} slower than {limit} or failed, "
                    + $"the first at {Format.Second(began)}. The full watch could not explain that.{before}",
        };
    }
}
