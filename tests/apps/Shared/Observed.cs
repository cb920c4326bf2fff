using System.Reflection;

namespace Apps.Shared;

internal static class Observed
{
    /// <summary>Loads the loggers and exporters of tests/apps/Observers, if the setting names its assembly.</summary>
    public static void AddObservers(this WebApplicationBuilder builder)
    {
        if (builder.Configuration["Observers"] is { } assembly)
            Assembly.LoadFrom(assembly).GetType("Observers.Observation")?.GetMethod("AddTo")?.Invoke(null, [builder]);
    }

    /// <summary>Runs code that a test compiled, where a user would have pasted it.</summary>
    public static void AddPasted(this WebApplicationBuilder builder)
    {
        if (builder.Configuration["Pasted"] is { } assembly)
            Assembly.LoadFrom(assembly).GetType("Pasted")?.GetMethod("Run")?.Invoke(null, [builder.Services]);
    }
}
