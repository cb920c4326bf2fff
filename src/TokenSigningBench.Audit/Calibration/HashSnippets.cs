using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>The C# that puts a setting in force. A test compiles and runs each.</summary>
internal static class HashSnippets
{
    public const string FastIdentity = "services.AddIdentity<AppUser, AppRole>().AddFastPasswordHashing();";

    public static string For(CalibratedSetting setting)
    {
        var isFast = setting.UsesOurLibrary;
        var iterations =
            $"services.Configure<PasswordHasherOptions>(options => options.IterationCount = {setting.Iterations});";
        return PasswordSchemes.Get(setting.Scheme) switch
        {
            var scheme when scheme == Pbkdf2Scheme.Sha512 && isFast => $"""
                // Add the package TokenSigningBench.Pbkdf2.Identity, and this last call to your own AddIdentity line.
                {FastIdentity}
                {iterations}
                """,
            var scheme when scheme == Pbkdf2Scheme.Sha512 => iterations,
            Pbkdf2Scheme scheme =>
                $"var hash = {(isFast ? "FastPbkdf2" : "Rfc2898DeriveBytes")}.Pbkdf2(password, salt, "
                    + $"{setting.Iterations}, HashAlgorithmName.{scheme.Hash.Name}, {setting.DerivedBytes});",
            BcryptScheme => $"var hash = BCrypt.Net.BCrypt.HashPassword(password, workFactor: {setting.Cost});",
            _ => $$"""
                // With NSec, which is libsodium: managed libraries are slower. It would hash a string as UTF-16, unlike the others.
                var argon2 = PasswordBasedKeyDerivationAlgorithm.Argon2id(
                    new() { MemorySize = {{setting.MemoryKiB}}, NumberOfPasses = {{setting.Iterations}}, DegreeOfParallelism = {{setting.Parallelism}} });
                var hash = argon2.DeriveBytes(Encoding.UTF8.GetBytes(password), salt, {{setting.DerivedBytes}});
                """,
        };
    }
}
