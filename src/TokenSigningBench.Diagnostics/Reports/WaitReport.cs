using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>The whole of a wait for a slow login.</summary>
internal static class WaitReport
{
    public static Block[] Lead(Waited waited) => [new Paragraph(WaitWords.Of(waited))];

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
}
