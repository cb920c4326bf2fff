using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>The logins of one hour of the day, over all the days of the evidence.</summary>
/// <param name="LoginMs">Their median.</param>
/// <param name="Starts">How often the hour had the first login after a start.</param>
public sealed record HourOfDay(int Hour, int Logins, double LoginMs, double P95Ms, int Starts)
{
    internal static List<HourOfDay> Of(LoginSet set) =>
        [
            .. from login in set.Logins
            where login.Start is not null && LoginSet.IsTimed(login)
            group login by login.Start?.Hour ?? 0 into hour
            orderby hour.Key
            select new HourOfDay(
                hour.Key,
                (int)Math.Round(LoginSet.Weigh(hour)),
                TracedLogin.Percentile(hour, login => login.Ms, 0.5),
                TracedLogin.Percentile(hour, login => login.Ms, 0.95),
                (int)Math.Round(LoginSet.Weigh(hour.Where(login => login.Warmth == Warmth.AfterStart)))
            ),
        ];
}
