using Microsoft.AspNetCore.Identity;

namespace IdentityApp.Faults;

/// <summary>A log sink that waits for a slow disk. Cured, it writes in the background.</summary>
internal sealed class AuditSink(IConfiguration settings) : ILoggerProvider, ILogger
{
    public ILogger CreateLogger(string categoryName) =>
        categoryName == typeof(AuditStep).FullName
            ? this
            : Microsoft.Extensions.Logging.Abstractions.NullLogger.Instance;

    public void Log<TState>(
        LogLevel logLevel,
        EventId eventId,
        TState state,
        Exception? exception,
        Func<TState, Exception?, string> formatter
    )
    {
        if (settings.IsCured())
            _ = Task.Delay(300);
        else
            Thread.Sleep(300);
    }

    public bool IsEnabled(LogLevel logLevel) => true;

    public IDisposable? BeginScope<TState>(TState state)
        where TState : notnull => null;

    public void Dispose() { }
}

internal sealed partial class AuditStep(ILogger<AuditStep> logger) : ISignInStep
{
    public Task RunAsync(IdentityUser user)
    {
        LogSignIn(logger);
        return Task.CompletedTask;
    }

    [LoggerMessage(LogLevel.Warning, "A member signed in")]
    private static partial void LogSignIn(ILogger logger);
}
