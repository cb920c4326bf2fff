using System.Reflection;
using Microsoft.AspNetCore.Builder;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.Extensions.DependencyInjection;

namespace TokenSigningBench.Tests.Support;

/// <summary>
/// Compiles printed C# as the body of <c>Pasted.Run(services)</c>, with the usings that a web project has by itself.
/// </summary>
public static class Pasted
{
    private static readonly string[] ImplicitUsings =
    [
        "System",
        "System.Linq",
        "System.IO",
        "Microsoft.Extensions.DependencyInjection",
    ];

    private static readonly System.Collections.Concurrent.ConcurrentDictionary<string, MetadataReference[]> References =
        new();

    /// <param name="libraries">The folder of the application that it is pasted into.</param>
    public static byte[] Compile(string code, string libraries)
    {
        var isUsing = code.Split('\n')
            .ToLookup(line => line.StartsWith("using ", StringComparison.Ordinal) && !line.Contains('('));
        var usings = ImplicitUsings.Select(name => $"using {name};").Concat(isUsing[true]).Distinct();
        var source = $$"""
            {{string.Join('\n', usings)}}
            public static class Pasted
            {
                public static void Run(IServiceCollection services)
                {
                    {{string.Join('\n', isUsing[false])}}
                }
            }
            """;
        var compilation = CSharpCompilation.Create(
            $"Pasted{Guid.NewGuid():N}",
            [CSharpSyntaxTree.ParseText(source)],
            References.GetOrAdd(libraries, ReferencesOf),
            new(OutputKind.DynamicallyLinkedLibrary)
        );

        using var image = new MemoryStream();
        var result = compilation.Emit(image);
        Assert.True(
            result.Success,
            $"{string.Join('\n', result.Diagnostics.Where(d => d.Severity == DiagnosticSeverity.Error))}\n{source}"
        );
        return image.ToArray();
    }

    /// <summary>Runs it in this process, beside the libraries of the tests.</summary>
    public static void Run(string code, IServiceCollection services) =>
        Assembly
            .Load(Compile(code, AppContext.BaseDirectory))
            .GetType("Pasted")!
            .GetMethod("Run")!
            .Invoke(null, [services]);

    private static MetadataReference[] ReferencesOf(string libraries)
    {
        string[] folders =
        [
            $"{Path.GetDirectoryName(typeof(object).Assembly.Location)}",
            $"{Path.GetDirectoryName(typeof(WebApplication).Assembly.Location)}",
            libraries,
        ];
        var files = folders.SelectMany(folder => Directory.GetFiles(folder, "*.dll")).DistinctBy(Path.GetFileName);
        return [.. files.Where(IsManaged).Select(file => MetadataReference.CreateFromFile(file))];
    }

    // On Windows, native libraries lie among the others.
    private static bool IsManaged(string file)
    {
        using var reader = new System.Reflection.PortableExecutable.PEReader(File.OpenRead(file));
        return reader.HasMetadata;
    }
}
