using System.Security.Cryptography;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Says in the log when <c>AddFastPasswordHashing</c> does less than it seems to. An iteration count that was
/// calibrated for the fast hasher would otherwise slow every login, with no sign of why.
/// </summary>
internal sealed partial class StartupCheck(IServiceCollection registered, Type user, IServiceProvider services)
    : IHostedService,
        IDisposable
{
    private readonly ILogger _logger = services
        .GetRequiredService<ILoggerFactory>()
        .CreateLogger(typeof(StartupCheck).Namespace ?? "");

    public Task StartAsync(CancellationToken cancellationToken)
    {
        // Bad options stop the start, and not the first login.
        _ = services.GetRequiredService<Pbkdf2Pool>();

        var isAloneSlow = FastPbkdf2.GetPath(HashAlgorithmName.SHA512) == Pbkdf2Path.Framework;
        FastPbkdf2.FellBack += FellBack;
        if (FastPbkdf2.FallbackReason is { } reason)
            FellBack(reason);
        else if (isAloneSlow)
            AloneUsesFramework();

        var hasher = registered.ClassOf(typeof(IPasswordHasher<>), user);
        if (!typeof(IAsyncPasswordHasher<>).MakeGenericType(user).IsAssignableFrom(hasher))
            KeptHasher(hasher?.Name ?? "from a factory", user.Name);

        var manager = registered.ClassOf(typeof(UserManager<>), user);
        if (!HasGuard(manager))
            KeptManager(manager?.Name ?? "from a factory", user.Name);
        return Task.CompletedTask;
    }

    public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public void Dispose() => FastPbkdf2.FellBack -= FellBack;

    private bool HasGuard(Type? manager)
    {
        var parameters = manager?.GetConstructors().SelectMany(constructor => constructor.GetParameters()) ?? [];
        return typeof(PooledUserManager<>).MakeGenericType(user).IsAssignableFrom(manager)
            || parameters.Any(parameter =>
                typeof(PasswordGuard<>).MakeGenericType(user).IsAssignableFrom(parameter.ParameterType)
            );
    }

    [LoggerMessage(1, LogLevel.Warning, "Passwords are hashed at the framework's speed. {Reason}")]
    private partial void FellBack(string reason);

    [LoggerMessage(
        2,
        LogLevel.Warning,
        "AddFastPasswordHashing() kept the application's password hasher, {Hasher}. The passwords of {User} are pooled only if "
            + "that implements IAsyncPasswordHasher and calls PooledPasswordHasher."
    )]
    private partial void KeptHasher(string hasher, string user);

    [LoggerMessage(
        3,
        LogLevel.Warning,
        "AddFastPasswordHashing() kept the application's user manager, {Manager}. The passwords of {User} are pooled only if "
            + "that derives from PooledUserManager or calls PasswordGuard."
    )]
    private partial void KeptManager(string manager, string user);

    [LoggerMessage(
        5,
        LogLevel.Information,
        "A password that is checked alone is hashed by the framework, as this system has no libcrypto that is quicker. "
            + "Checks that overlap still share lanes."
    )]
    private partial void AloneUsesFramework();
}
