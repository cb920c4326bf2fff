using TokenSigningBench.Core.Calibration;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>What to paste for a setting. A setting under the minimum never gets any.</summary>
public static class HashSnippets
{
    public static IEnumerable<Block> For(CalibratedSetting setting, HashBudget budget) =>
        setting.MeetsMinimum ? [.. DotNet(setting), .. Keycloak(setting, budget)] : [];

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

    private static Block[] Keycloak(CalibratedSetting setting, HashBudget budget)
    {
        if (setting.Implementation == Pbkdf2Scheme.FastName || KeycloakProfile.Instance.Speed.Factor(setting) is not { } factor)
            return [];

        var scheme = PasswordSchemes.Get(setting.Scheme);
        var fitted = scheme.Strongest(scheme.Work(setting) / factor, budget.MemoryPerHashKiB)!;
        var heading = new Heading($"Keycloak with {scheme.DisplayName}: an estimate, not a measurement");
        var basis = $"Keycloak took {Format.Trimmed(factor)}× the native time ({KeycloakProfile.Instance.Speed.Source}).";
        if (!Owasp.IsMet(fitted))
        {
            var minimumMs = setting.MeasuredMs * factor * Owasp.For(scheme.Name).Min(scheme.Work) / scheme.Work(setting);
            return
            [
                heading,
                new Paragraph($"{basis} In Keycloak, OWASP's minimum does not fit the budget: it needs about {Format.Time(minimumMs)}."),
            ];
        }

        var settings =
            scheme is Pbkdf2Scheme
                ? $"# The realm's password policy\nhashAlgorithm({scheme.Name}) and hashIterations({fitted.Iterations})"
                : $"# The realm's password policy\nhashAlgorithm(argon2)\n# keycloak.conf\nspi-password-hashing-argon2-iterations={fitted.Iterations}\nspi-password-hashing-argon2-memory={fitted.MemoryKiB}";
        return [heading, new Paragraph($"{basis} Check the result on Keycloak itself."), new Code("", settings)];
    }
}
