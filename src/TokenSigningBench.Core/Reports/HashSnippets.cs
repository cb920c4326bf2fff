using TokenSigningBench.Core.Calibration;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>What to paste for a setting. A setting under the minimum never gets any.</summary>
public static class HashSnippets
{
    public static IEnumerable<Block> For(CalibratedSetting setting, HashBudget budget) =>
        setting.MeetsMinimum ? [.. DotNet(setting), .. ServerProfiles.All.SelectMany(server => OtherServer(server, setting, budget))] : [];

    private static Block[] DotNet(CalibratedSetting setting) =>
        PasswordSchemes.Get(setting.Scheme) switch
        {
            var scheme when scheme == Pbkdf2Scheme.Sha512 && setting.Implementation == Pbkdf2Scheme.FastName =>
            [
                new Heading("ASP.NET Core Identity, with the TokenSigningBench.Pbkdf2.Identity package"),
                new Code("csharp", $"services.AddFastPasswordHasher<IdentityUser>();\n{IdentityOptions(setting)}"),
            ],
            var scheme when scheme == Pbkdf2Scheme.Sha512 =>
            [
                new Heading("ASP.NET Core Identity"),
                new Code("csharp", IdentityOptions(setting)),
            ],
            Pbkdf2Scheme scheme =>
            [
                new Heading($"{scheme.DisplayName} in your own code, with {setting.Library}"),
                new Code(
                    "csharp",
                    $"{setting.Library}{(setting.Implementation == Pbkdf2Scheme.FastName ? ".Pbkdf2" : "")}(password, salt, {setting.Iterations}, HashAlgorithmName.{scheme.Hash.Name}, {setting.DerivedBytes});"
                ),
            ],
            BcryptScheme =>
            [
                new Heading("BCrypt.Net"),
                new Code("csharp", $"BCrypt.Net.BCrypt.HashPassword(password, workFactor: {setting.Cost});"),
            ],
            _ =>
            [
                new Heading("Argon2id, with NSec (libsodium; managed libraries are slower)"),
                new Code(
                    "csharp",
                    $$"""
                    var argon2 = PasswordBasedKeyDerivationAlgorithm.Argon2id(
                        new() { MemorySize = {{setting.MemoryKiB}}, NumberOfPasses = {{setting.Iterations}}, DegreeOfParallelism = {{setting.Parallelism}} });
                    """
                ),
            ],
        };

    private static string IdentityOptions(HashSetting setting) =>
        $"services.Configure<PasswordHasherOptions>(options => options.IterationCount = {setting.Iterations});";

    // A server that is slower than the code that was timed gets a lower cost, by our study of it.
    private static Block[] OtherServer(ServerProfile server, CalibratedSetting setting, HashBudget budget)
    {
        if (setting.Implementation == Pbkdf2Scheme.FastName || server.Speed is not { } study || study.Factor(setting) is not { } factor)
            return [];

        var scheme = PasswordSchemes.Get(setting.Scheme);
        var fitted = scheme.Strongest(scheme.Work(setting) / factor, budget.MemoryPerHashKiB);
        var heading = new Heading($"{server.ShortName} with {scheme.DisplayName}: an estimate, not a measurement");
        var basis = $"{server.ShortName} took {Format.Trimmed(factor)}× the native time ({study.Source}).";
        if (fitted is not null && Owasp.IsMet(fitted))
        {
            return
            [
                heading,
                new Paragraph($"{basis} Check the result on {server.ShortName} itself."),
                new Code("", $"{server.HashSnippet(fitted)}"),
            ];
        }

        var minimum = Format.Time(setting.MeasuredMs * factor * Owasp.For(scheme.Name).Min(scheme.Work) / scheme.Work(setting));
        return
        [
            heading,
            new Paragraph($"{basis} In {server.ShortName}, OWASP's minimum does not fit the budget: it needs about {minimum}."),
        ];
    }
}
