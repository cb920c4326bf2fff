using Microsoft.Extensions.DependencyInjection;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>Reads and changes which class serves a generic service for a user type, with no instance made.</summary>
internal static class Registrations
{
    /// <summary>Null if a factory makes it, or if there is none.</summary>
    public static Type? ClassOf(this IServiceCollection services, Type service, Type user) =>
        InForce(services, service, user) is { } found
            ? found.ImplementationType ?? found.ImplementationInstance?.GetType()
            : null;

    /// <summary>
    /// Registers our class, unless the application has one that is not among those that may be replaced.
    /// </summary>
    public static void Offer(
        this IServiceCollection services,
        Type service,
        Type user,
        Type ours,
        params Type[] replaceable
    )
    {
        var present = InForce(services, service, user);
        if (present is not null && !replaceable.Any(type => type.MakeGenericType(user) == present.ImplementationType))
            return;

        if (present is not null)
            services.Remove(present);
        services.Add(
            new(service.MakeGenericType(user), ours.MakeGenericType(user), present?.Lifetime ?? ServiceLifetime.Scoped)
        );
    }

    // The container uses the last.
    private static ServiceDescriptor? InForce(IServiceCollection services, Type service, Type user)
    {
        var closed = service.MakeGenericType(user);
        return services.LastOrDefault(each => !each.IsKeyedService && each.ServiceType == closed);
    }
}
