using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Options;
using TokenSigningBench.Pbkdf2;
using TokenSigningBench.Pbkdf2.Identity;

// In the container's namespace, so that the one line needs no using directive.
namespace Microsoft.Extensions.DependencyInjection;

/// <summary>Puts the fast hashers into ASP.NET Core Identity.</summary>
public static class FastPasswordHasherExtensions
{
    /// <summary>
    /// Makes Identity check concurrent passwords together in a <see cref="Pbkdf2Pool"/>, with the same hashes and
    /// verdicts. Lockout holds under a burst of guesses, and overload is answered with 503. An application's own hasher
    /// or user manager is kept, and a warning at start-up says how it can join in.
    /// </summary>
    /// <param name="builder">What <c>AddIdentity</c> or <c>AddIdentityCore</c> returned.</param>
    /// <returns>The same builder.</returns>
    public static IdentityBuilder AddFastPasswordHashing(this IdentityBuilder builder)
    {
        ArgumentNullException.ThrowIfNull(builder);
        var (services, user) = (builder.Services.AddLogging().AddHttpContextAccessor(), builder.UserType);
        services.TryAddSingleton(provider => new Pbkdf2Pool(
            provider.GetRequiredService<IOptions<Pbkdf2PoolOptions>>().Value
        ));
        services.TryAddEnumerable(ServiceDescriptor.Singleton<IStartupFilter, OverloadReply>());

        // For an application's own hasher and user manager to call.
        services.TryAddTransient(typeof(PasswordGuard<>));
        services.TryAddTransient(typeof(PooledPasswordHasher<>));
        services.Offer(
            typeof(IPasswordHasher<>),
            user,
            typeof(PooledPasswordHasher<>),
            typeof(PasswordHasher<>),
            typeof(FastPasswordHasher<>)
        );
        services.Offer(typeof(UserManager<>), user, typeof(PooledUserManager<>), typeof(UserManager<>));
        services.AddSingleton<IHostedService>(provider => new StartupCheck(services, user, provider));
        return builder;
    }
}
