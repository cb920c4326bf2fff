using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Logging.Console;
using NLog.Extensions.Logging;
using Serilog;
using Serilog.Formatting.Compact;

namespace Observers;

/// <summary>One file for each logger, in the logger's default format.</summary>
internal static class LogFiles
{
    public static void AddTo(ILoggingBuilder logging, string folder)
    {
        string In(string name) => Path.Combine(folder, name);
        logging
            .SetMinimumLevel(LogLevel.Information)
            .AddFilter<ConsoleLoggerProvider>(level => level >= LogLevel.Warning);

        foreach (
            var name in new[]
            {
                ConsoleFormatterNames.Simple,
                ConsoleFormatterNames.Systemd,
                ConsoleFormatterNames.Json,
            }
        )
        {
            logging.Services.AddSingleton<ILoggerProvider>(services => new ConsoleFile(
                services.GetServices<ConsoleFormatter>().First(formatter => formatter.Name == name),
                In($"console-{name}.log")
            ));
        }

        var serilog = new LoggerConfiguration()
            .Enrich.FromLogContext()
            .WriteTo.File(In("serilog-text.log"), formatProvider: CultureInfo.InvariantCulture)
            .WriteTo.File(new CompactJsonFormatter(), In("serilog-compact.log"));
        logging
            .AddSerilog(serilog.CreateLogger())
            .AddFilter<Serilog.Extensions.Logging.SerilogLoggerProvider>(null, LogLevel.Information);

        var nlog = new NLog.Config.LoggingConfiguration();
        nlog.AddRuleForAllLevels(new NLog.Targets.FileTarget("file") { FileName = In("nlog.log") });
        logging.AddNLog(nlog);

        // log4net's file appender has no default layout. This is the one in its manual.
        File.WriteAllText(
            In("log4net.config"),
            $"""
            <log4net>
              <appender name="file" type="log4net.Appender.FileAppender">
                <file value="{In("log4net.log")}" />
                <layout type="log4net.Layout.PatternLayout">
                  <conversionPattern value="%date [%thread] %-5level %logger - %message%newline" />
                </layout>
              </appender>
              <root><appender-ref ref="file" /></root>
            </log4net>
            """
        );
        logging.AddLog4Net(In("log4net.config"));
    }
}
