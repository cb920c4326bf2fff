using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>The server that a setting is wanted for, and so which of the measured settings it can use.</summary>
/// <param name="Schemes">In the order of preference.</param>
public sealed record HashTarget(ServerProfile Server, IReadOnlyList<PasswordScheme> Schemes)
{
    private const string Identity = "identity";

    public static IReadOnlyList<string> Names { get; } =
    [Identity, .. ServerProfiles.All.Select(server => server.Name)];

    /// <param name="name">
    /// Null for ASP.NET Core Identity, or for the application's own code if that has none of the schemes.
    /// </param>
    /// <param name="schemes">Those that will be measured.</param>
    public static HashTarget For(string? name, IReadOnlyList<PasswordScheme> schemes)
    {
        var chosen = Common.Text.Names.Choose("--server", name ?? Identity, Names);
        var server = chosen == Identity ? ServerProfiles.Default : ServerProfiles.Get(chosen);
        if (server.HashSchemes.Intersect(schemes).ToList() is [_, ..] usable)
            return new(server, usable);
        if (server.IsDotNet && name?.Equals(Identity, StringComparison.OrdinalIgnoreCase) != true)
            return new(server, schemes);

        var own = Format.List(server.HashSchemes.Select(scheme => scheme.Name), "or");
        throw new InputException(
            $"For {server.HasherName} we can calibrate only {own}. Give that as --scheme, or leave --scheme out."
        );
    }

    /// <summary>The settings that it can use, best first, each at the cost that fits on this server.</summary>
    public List<CalibratedSetting> Candidates(IReadOnlyList<CalibratedSetting> measured, HashBudget budget) =>
        [
            .. Schemes
                .SelectMany(scheme => measured.Where(setting => setting.Scheme == scheme.Name))
                .Where(setting => Server.IsDotNet || !setting.UsesOurLibrary)
                .Select(setting =>
                    Server.Speed?.Factor(setting) is { } factor ? Slowed(setting, factor, budget.On(Server)) : setting
                ),
        ];

    public RecommendedSetting Recommend(CalibratedSetting setting)
    {
        var isBuiltIn = Server.HashSchemes.Any(scheme => scheme.Name == setting.Scheme);
        var paste = Server.HashSnippet(setting) ?? HashSnippets.For(setting);
        return new(setting, isBuiltIn ? Server.HasherName : "your own hasher", paste, Server.Rehashing(isBuiltIn));
    }

    // A server that is slower than the code that was timed gets a lower cost, by our study of it.
    private static CalibratedSetting Slowed(CalibratedSetting native, double factor, HashBudget budget)
    {
        var scheme = PasswordSchemes.Get(native.Scheme);
        double Ms(HashSetting setting) => native.MeasuredMs * factor * scheme.Work(setting) / scheme.Work(native);
        var fitted = scheme.Strongest(scheme.Work(native) / factor, budget.MemoryPerHashKiB) ?? native;
        var minimum = Owasp.For(scheme.Name).OrderBy(scheme.MemoryBytes).First();
        return native with
        {
            Iterations = fitted.Iterations,
            MemoryKiB = fitted.MemoryKiB,
            MeasuredMs = Ms(fitted),
            Source = TimingSource.Extrapolated,
            Needs = Owasp.IsMet(fitted) ? null : budget.ShortOf(minimum, Ms(minimum)),
        };
    }
}
