using IdentityServer4.Models;
using IdentityServer4.Validation;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace IdentityServerApp.Faults;

/// <summary>Checks client secrets with Identity's password hasher, in place of one SHA-256.</summary>
internal sealed class StretchedSecretValidator : ISecretValidator
{
    public const string Fault = "pbkdf2-secret";
    private const string SecretType = "Pbkdf2";

    private static readonly PasswordHasher<string> Hasher = new(
        Options.Create(new PasswordHasherOptions { IterationCount = 200_000 })
    );

    public static void Add(WebApplicationBuilder builder) =>
        builder
            .Services.AddTransient<ISecretValidator, StretchedSecretValidator>()
            .AddSingleton(new SecretScheme(SecretType, secret => Hasher.HashPassword("", secret)));

    public Task<SecretValidationResult> ValidateAsync(IEnumerable<Secret> secrets, ParsedSecret parsedSecret)
    {
        using var cost = Planted.Time(Fault);
        var matches = secrets
            .Where(secret => secret.Type == SecretType)
            .Any(secret =>
                Hasher.VerifyHashedPassword("", secret.Value, $"{parsedSecret.Credential}")
                != PasswordVerificationResult.Failed
            );
        return Task.FromResult(new SecretValidationResult { Success = matches });
    }
}
