using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Warns at start-up of a line that does less than it seems to. An iteration count that was calibrated for
/// the fast hasher would otherwise slow every login, with no sign of why.
/// </summary>
/// <param name="named">The user type that the line was for.</param>
/// <param name="isPooled">The line is <c>AddFastPasswordHashing</c>.</param>
internal sealed partial class StartupCheck(IServiceCollection services, Type named, bool isPooled, ILogger? logger) : IHostedService
{
    public static void Add(IServiceCollection services, Type user, bool isPooled) =>
        services.AddSingleton<IHostedService>(provider => new StartupCheck(
            services,
            user,
            isPooled,
            provider.GetService<ILoggerFactory>()?.CreateLogger(typeof(StartupCheck).Namespace ?? "")
        ));

    public Task StartAsync(CancellationToken cancellationToken)
    {
        if (logger is null)
            return Task.CompletedTask;

        if (FastPbkdf2.FallbackReason is { } reason)
            UsesFramework(logger, reason);
        if (isPooled)
            CheckPooled(logger);
        else
            CheckSingle(logger);
        return Task.CompletedTask;
    }

    public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    private void CheckPooled(ILogger log)
    {
        var hasher = services.ClassOf(typeof(IPasswordHasher<>), named);
        if (!typeof(IAsyncPasswordHasher<>).MakeGenericType(named).IsAssignableFrom(hasher))
            KeptHasher(log, hasher?.Name ?? "from a factory", named.Name);

        var manager = services.ClassOf(typeof(UserManager<>), named);
        if (!typeof(PooledUserManager<>).MakeGenericType(named).IsAssignableFrom(manager))
            KeptManager(log, manager?.Name ?? "from a factory", named.Name);
    }

    private void CheckSingle(ILogger log)
    {
        foreach (var user in services.UserTypes())
        {
            var hasher = services.ClassOf(typeof(IPasswordHasher<>), user);
            Type[] ours = [typeof(FastPasswordHasher<>).MakeGenericType(user), typeof(PooledPasswordHasher<>).MakeGenericType(user)];
            if (!ours.Contains(hasher))
                HasNoEffect(log, named.Name, user.Name);
        }
    }

    [LoggerMessage(1, LogLevel.Warning, "Passwords are hashed at the framework's speed. {Reason}")]
    private static partial void UsesFramework(ILogger logger, string reason);

    [LoggerMessage(
        2,
        LogLevel.Warning,
        "AddFastPasswordHashing() kept the application's password hasher, {Hasher}. The passwords of {User} are pooled only if "
            + "that implements IAsyncPasswordHasher and calls PooledPasswordHasher."
    )]
    private static partial void KeptHasher(ILogger logger, string hasher, string user);

    [LoggerMessage(
        3,
        LogLevel.Warning,
        "AddFastPasswordHashing() kept the application's user manager, {Manager}. The passwords of {User} are pooled only if "
            + "that derives from PooledUserManager."
    )]
    private static partial void KeptManager(ILogger logger, string manager, string user);

    [LoggerMessage(
        4,
        LogLevel.Warning,
        "AddFastPasswordHasher<{Named}>() has NO EFFECT on the passwords of {User}, which has another hasher. "
            + "In its place, add .AddFastPasswordHashing() to the AddIdentity line."
    )]
    private static partial void HasNoEffect(ILogger logger, string named, string user);
}
