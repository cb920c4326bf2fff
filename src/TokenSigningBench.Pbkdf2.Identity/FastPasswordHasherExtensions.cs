using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Microsoft.Extensions.Options;
using TokenSigningBench.Pbkdf2;
using TokenSigningBench.Pbkdf2.Identity;

// In the container's namespace, so that the one line needs no using directive.
namespace Microsoft.Extensions.DependencyInjection;

/// <summary>Puts the fast hashers into ASP.NET Core Identity.</summary>
public static class FastPasswordHasherExtensions
{
    /// <summary>
    /// Makes Identity check concurrent passwords together in a <see cref="Pbkdf2Pool"/>, with the same hashes and verdicts.
    /// An application's own hasher or user manager is kept, and a warning at start-up says how it can join in.
    /// </summary>
    /// <param name="builder">What <c>AddIdentity</c> or <c>AddIdentityCore</c> returned.</param>
    /// <returns>The same builder.</returns>
    public static IdentityBuilder AddFastPasswordHashing(this IdentityBuilder builder)
    {
        ArgumentNullException.ThrowIfNull(builder);
        var (services, user) = (builder.Services.AddOptions(), builder.UserType);
        services.TryAddSingleton(provider => new Pbkdf2Pool(provider.GetRequiredService<IOptions<Pbkdf2PoolOptions>>().Value));

        // For an application's own hasher to call.
        services.TryAddTransient(typeof(PooledPasswordHasher<>));
        services.Offer(
            typeof(IPasswordHasher<>),
            user,
            typeof(PooledPasswordHasher<>),
            typeof(PasswordHasher<>),
            typeof(FastPasswordHasher<>)
        );
        services.Offer(typeof(UserManager<>), user, typeof(PooledUserManager<>), typeof(UserManager<>));
        StartupCheck.Add(services, user, isPooled: true);
        return builder;
    }

    /// <summary>
    /// Makes Identity use <see cref="FastPasswordHasher{TUser}"/>, with no pool. It may be called before or after Identity is added.
    /// Called after, it also serves a user type that derives from <typeparamref name="TUser"/>. Where it has no effect, it warns at start-up.
    /// </summary>
    /// <typeparam name="TUser">The application's user type.</typeparam>
    /// <param name="services">The application's services.</param>
    /// <returns>The same collection.</returns>
    public static IServiceCollection AddFastPasswordHasher<TUser>(this IServiceCollection services)
        where TUser : class
    {
        services.AddOptions().Replace(ServiceDescriptor.Scoped<IPasswordHasher<TUser>, FastPasswordHasher<TUser>>());
        foreach (var user in services.UserTypes().Where(user => user.IsSubclassOf(typeof(TUser))))
            services.Offer(typeof(IPasswordHasher<>), user, typeof(FastPasswordHasher<>), typeof(PasswordHasher<>));
        StartupCheck.Add(services, typeof(TUser), isPooled: false);
        return services;
    }
}
