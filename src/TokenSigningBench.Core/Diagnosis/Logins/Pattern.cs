using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>What the slow logins have in common, as far as that tells why they are slow.</summary>
/// <param name="When">In words: " from 08:00 to 09:00". Empty if they are spread out.</param>
/// <param name="Crowd">The most that were under way at once, if they are slow only beside others.</param>
/// <param name="Rise">How many times as many logins their hours have as the others, if they have hours.</param>
internal sealed record Pattern(string When, int? Crowd, double? Rise)
{
    private const int FewestInCrowd = 4;
    private const double PeakFactor = 2;
    private const double Most = 0.8;

    public bool IsLoad => Crowd is not null || Rise >= PeakFactor;

    /// <summary>A sentence and a space, or nothing.</summary>
    public string Meaning =>
        this switch
        {
            { Rise: >= PeakFactor and var rise } => $"There are {Format.Times(rise)} as many logins then, so it is a peak. ",
            { Crowd: { } most } => $"They are slow only beside others, up to {most} at once. ",
            { Rise: not null } => "There are not many more logins then, so it is no peak. ",
            _ => "",
        };

    public static Pattern Of(IReadOnlyCollection<TracedLogin> slow, LoginSet set, bool hasDates)
    {
        static bool AreMostly(IEnumerable<TracedLogin> logins, Func<TracedLogin, bool> test) =>
            LoginSet.Weigh(logins.Where(test)) >= Most * LoginSet.Weigh(logins);

        var others = set.Logins.Except(slow);
        var inCrowd = set.Logins.ToLookup(login => login.AtOnce >= FewestInCrowd);
        double MedianMs(bool isInCrowd) => TracedLogin.Percentile(inCrowd[isInCrowd], login => login.Ms, 0.5);

        // In a burst the slow ones are only its tail, so the rest of it counts too.
        var isBurstSlow = inCrowd[false].Any() && MedianMs(true) >= PeakFactor * MedianMs(false);
        var isCrowd =
            AreMostly(slow, login => login.AtOnce >= FewestInCrowd)
            && (isBurstSlow || AreMostly(others, login => login.AtOnce < FewestInCrowd));
        int? crowd = isCrowd ? slow.Max(login => login.AtOnce) : null;

        var all = ByHour(set.Logins);
        var overall = LoginSet.Weigh(slow) / set.Count;
        var hours = ByHour(slow)
            .Where(hour => hour.Value >= Coverage.FewestLogins && hour.Value / all[hour.Key] > overall)
            .Select(hour => hour.Key)
            .Order()
            .ToList();
        var isThen = all.ToLookup(hour => hours.Contains(hour.Key), hour => hour.Value);
        if (!isThen[false].Any() || !AreMostly(slow, login => hours.Contains(login.Start?.Hour ?? -1)))
            return new("", crowd, null);

        var runs = hours.Index().GroupBy(each => each.Item - each.Index, each => each.Item);
        var days = set.Logins.Select(login => login.Start?.Date).Distinct().ToList();
        var onlyDays = days.Where(day => hasDates && days.Count > 1 && AreMostly(slow, login => login.Start?.Date == day));
        var when = Format.List(runs.Select(run => $"from {run.First():00}:00 to {run.Last() + 1:00}:00"));
        var date = onlyDays.FirstOrDefault()?.ToString(" 'on' d MMMM", System.Globalization.CultureInfo.InvariantCulture);
        return new($" {when}{date}", crowd, isThen[true].Average() / isThen[false].Average());
    }

    private static Dictionary<int, double> ByHour(IEnumerable<TracedLogin> logins) =>
        logins
            .Where(login => login.Start is not null)
            .AggregateBy(login => login.Start?.Hour ?? 0, 0.0, (count, login) => count + login.Weight)
            .ToDictionary();
}
