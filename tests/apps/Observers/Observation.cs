using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.DependencyInjection;
using OpenTelemetry.Exporter;
using OpenTelemetry.Trace;

namespace Observers;

/// <summary>
/// Makes an application log through each real logger, and export its traces with the OpenTelemetry SDK.
/// </summary>
public static class Observation
{
    public static void AddTo(WebApplicationBuilder builder)
    {
        var settings = builder.Configuration;
        if (settings["Logs"] is { } folder)
            LogFiles.AddTo(builder.Logging, folder);
        if (settings["Otlp"] is null && settings["Zipkin"] is null)
            return;

        settings["OTEL_BSP_SCHEDULE_DELAY"] = "200";
        builder
            .Services.AddOpenTelemetry()
            .WithTracing(tracing =>
            {
                tracing.SetSampler(new AlwaysOnSampler()).AddSource("Npgsql");
                tracing
                    .AddAspNetCoreInstrumentation()
                    .AddHttpClientInstrumentation()
                    .AddEntityFrameworkCoreInstrumentation();
                if (settings["Otlp"] is { } otlp)
                {
                    tracing.AddOtlpExporter(exporter =>
                        (exporter.Endpoint, exporter.Protocol) = (new(otlp), OtlpExportProtocol.HttpProtobuf)
                    );
                }

#pragma warning disable CS0618 // The Jaeger that conda-forge has is from before OTLP.
                if (settings["Zipkin"] is { } zipkin)
                    tracing.AddZipkinExporter(exporter => exporter.Endpoint = new(zipkin));
#pragma warning restore CS0618
            });
    }
}
