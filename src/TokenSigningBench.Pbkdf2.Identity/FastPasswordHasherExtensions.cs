using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection.Extensions;
using TokenSigningBench.Pbkdf2.Identity;

// In the container's namespace, so that the one line needs no using directive.
namespace Microsoft.Extensions.DependencyInjection;

/// <summary>Registers <see cref="FastPasswordHasher{TUser}"/>.</summary>
public static class FastPasswordHasherExtensions
{
    /// <summary>Makes Identity use the fast hasher. It may be called before or after Identity is added.</summary>
    /// <typeparam name="TUser">The application's user type.</typeparam>
    /// <param name="services">The application's services.</param>
    /// <returns>The same collection.</returns>
    public static IServiceCollection AddFastPasswordHasher<TUser>(this IServiceCollection services)
        where TUser : class => services.AddOptions().Replace(ServiceDescriptor.Scoped<IPasswordHasher<TUser>, FastPasswordHasher<TUser>>());
}
