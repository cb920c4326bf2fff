using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>Why costs that were added up from their parts may be far off.</summary>
internal static class CostWarnings
{
    public static IEnumerable<string> For(
        SizingRequest request,
        LoginModel login,
        ChosenCosts chosen,
        IEnumerable<Peak> summed
    )
    {
        var used = summed
            .SelectMany(peak => RequestCost.Of(login.For(peak.Scenario), chosen.Costs).Parts, (_, part) => part.Each)
            .DistinctBy(cost => cost.What);
        foreach (var cost in used)
        {
            if (cost.IsGuess)
            {
                yield return $"{login.Server.ShortName}'s speed with {cost.What} is partly or wholly a guess: "
                    + $"work that we did not study is taken as {Format.Trimmed(SpeedStudy.PlausibleFactor)}× "
                    + "the native time. Give the server's URL and --metrics to measure it.";
            }

            if (cost.SlowStartFactor > 1)
            {
                yield return $"After some starts, {login.Server.ShortName} keeps taking "
                    + $"{Format.Times(cost.SlowStartFactor)} as long for {cost.What}. The safe end allows for that. "
                    + "To measure which speed yours has, run this with its URL, a user and --pid.";
            }

            if (cost.Native.IsNoisy)
            {
                yield return $"The timing of {cost.What} is noisy, so the cores may be a tenth off or more. "
                    + "Measure it again.";
            }
        }

        if (request.Server is not null || login.Server.Speed is not null)
            yield break;

        var usedBy = login.IsDotNet ? null : ServerDefaults.Note(chosen.Hash);
        foreach (var slower in ServerProfiles.All.Where(server => server.Speed is not null))
        {
            if (
                request.Setup.Clues.Any(clue => clue.Server == slower)
                || usedBy?.Contains(slower.ShortName, StringComparison.Ordinal) == true
            )
            {
                yield return $"This is sized at .NET's speed, but an input or the hash suggests {slower.ShortName}, "
                    + $"which is slower. If that is your server, add --server {slower.Name}.";
            }
        }
    }
}
