using System.ComponentModel;
using System.Diagnostics;
using System.Text.RegularExpressions;
using Microsoft.Diagnostics.NETCore.Client;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

public enum ProcessRuntime
{
    /// <summary>The system does not show what the process has loaded.</summary>
    Unknown,
    DotNet,
    NetFramework,
    Java,
    Other,
}

/// <summary>What the operating system tells about a process, without talking to it.</summary>
/// <param name="Name">The program's name, never its arguments.</param>
public sealed partial record ProcessFacts(int Id, string Name, ProcessRuntime Runtime)
{
    public bool IsAnotherUsers { get; init; }

    public int Threads { get; init; }

    public bool IsStopped { get; init; }

    public bool HasDiagnosticsOff { get; init; }

    /// <summary>Null if there is no such process, or it has exited.</summary>
    public static ProcessFacts? Read(int id)
    {
        // To Unix, 0 and below mean groups of processes.
        if (id <= 0 || LinuxState(id) is 'Z' or 'X')
            return null;

        try
        {
            using var process = Process.GetProcessById(id);
            return Of(id, process.ProcessName, ModulesOf(process)) with
            {
                IsStopped = LinuxState(id) is 'T' or 't',
                Threads = process.Threads.Count,
            };
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException)
        {
            return null;
        }
    }

    /// <summary>What a process's name and the paths of its loaded libraries say about it.</summary>
    public static ProcessFacts FromModules(int id, string name, IReadOnlyList<string> modules)
    {
        var libraries = modules
            .Select(module => LibraryName().Match(module).Groups["name"].Value.ToLowerInvariant())
            .ToHashSet();
        var runtime = libraries switch
        {
            // An IIS worker can hold both runtimes.
            _ when libraries.Contains("coreclr") => ProcessRuntime.DotNet,
            _ when libraries.Contains("clr") || libraries.Contains("mscorwks") => ProcessRuntime.NetFramework,
            _ when libraries.Contains("jvm") || name is "java" or "javaw" => ProcessRuntime.Java,
            // macOS lists only the program itself.
            _ when modules.Count <= 1 => ProcessRuntime.Unknown,
            _ => ProcessRuntime.Other,
        };
        return new(id, name, runtime) { IsAnotherUsers = modules.Count == 0 };
    }

    private static ProcessFacts Of(int id, string name, IReadOnlyList<string> modules)
    {
        var facts = FromModules(id, name, modules);
        if (facts.Runtime is ProcessRuntime.Unknown or ProcessRuntime.Other)
        {
            // A single-file application has the runtime linked in, and another user's libraries are hidden.
            if (ShowsDotNet(id))
                facts = facts with { Runtime = ProcessRuntime.DotNet };
            else if (OperatingSystem.IsLinux())
                facts = facts with { Runtime = ProcessRuntime.Other };
        }

        return facts with
        {
            HasDiagnosticsOff = facts.Runtime == ProcessRuntime.DotNet && WasStartedWithDiagnosticsOff(id),
        };
    }

    // On Linux anyone may read the names of a process's threads, and the runtime names its own: ".NET Finalizer".
    private static bool ShowsDotNet(int id) =>
        OperatingSystem.IsLinux()
            ? ProcFile
                .List($"/proc/{id}/task")
                .Any(task => ProcFile.Read($"{task}/comm")?.StartsWith(".NET ", StringComparison.Ordinal) == true)
            : DiagnosticsClient.GetPublishedProcesses().Contains(id);

    // The environment holds secrets, so it is only searched for this one setting.
    private static bool WasStartedWithDiagnosticsOff(int id) =>
        OperatingSystem.IsLinux()
        && $"\0{ProcFile.Read($"/proc/{id}/environ")}".Contains(
            "\0DOTNET_EnableDiagnostics=0\0",
            StringComparison.Ordinal
        );

    private static string[] ModulesOf(Process process)
    {
        try
        {
            return [.. process.Modules.Cast<ProcessModule>().Select(module => module.FileName)];
        }
        catch (Win32Exception)
        {
            return [];
        }
    }

    // proc_pid_stat(5): "id (name) state ...", where the name may itself hold brackets.
    private static char? LinuxState(int id)
    {
        var stat = OperatingSystem.IsLinux() ? ProcFile.Read($"/proc/{id}/stat") : null;
        return stat?.ElementAtOrDefault(stat.LastIndexOf(')') + 2);
    }

    [GeneratedRegex(@"[/\\](?:lib)?(?<name>\w+)\.(?:so|dll|dylib)[^/\\]*$", RegexOptions.IgnoreCase)]
    private static partial Regex LibraryName();
}
