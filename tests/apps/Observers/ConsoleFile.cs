using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Logging.Abstractions;
using Microsoft.Extensions.Logging.Console;

namespace Observers;

/// <summary>
/// Sends what a console formatter writes to a file, as a process has one console and there are three formatters.
/// </summary>
internal sealed class ConsoleFile(ConsoleFormatter formatter, string path) : ILoggerProvider
{
    private readonly StreamWriter _file = new(path);

    public ILogger CreateLogger(string categoryName) => new Logger(formatter, _file, categoryName);

    public void Dispose() => _file.Dispose();

    private sealed class Logger(ConsoleFormatter format, StreamWriter file, string category) : ILogger
    {
        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public bool IsEnabled(LogLevel logLevel) => true;

        public void Log<TState>(
            LogLevel logLevel,
            EventId eventId,
            TState state,
            Exception? exception,
            Func<TState, Exception?, string> formatter
        )
        {
            lock (file)
            {
                format.Write(
                    new LogEntry<TState>(logLevel, category, eventId, state, exception, formatter),
                    null,
                    file
                );
                file.Flush();
            }
        }
    }
}
