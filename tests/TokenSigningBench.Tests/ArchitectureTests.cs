using System.Text.RegularExpressions;
using ArchUnitNET.Domain;
using ArchUnitNET.Loader;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Core;

namespace TokenSigningBench.Tests;

/// <summary>Holds Core to the layers of CONTRIBUTING.md.</summary>
public sealed partial class ArchitectureTests
{
    private const string Core = "TokenSigningBench.Core";
    private const string Benchmarks = "TokenSigningBench.Benchmarks";

    // The exceptions, which are in no folder.
    private const string Root = "";

    // Lowest first. A folder uses only rows below its own, so no use can be circular.
    private static readonly string[][] Rows =
    [
        [Root],
        ["Text", "Statistics"],
        ["Signing", "Passwords", "Files"],
        ["Servers"],
        ["Inputs", "Timing", "Certificates"],
        ["Live", "Costs", "Runs"],
        ["Load", "Diagnostics"],
        ["Diagnosis", "Sizing", "Calibration", "Rotation"],
        ["Reports"],
    ];

    private static readonly Architecture Compiled = new ArchLoader()
        .LoadAssemblies(typeof(InputException).Assembly, typeof(Plan).Assembly)
        .Build();

    [Fact]
    public void Every_folder_is_in_a_row() =>
        AssertNone(Sources(Core).Select(source => FolderOf(source.Namespace)).Where(folder => RowOf(folder) < 0));

    [Fact]
    public void Every_namespace_is_named_for_its_folder() =>
        AssertNone(Sources(Core).Where(source => !source.Code.Contains($"namespace {source.Namespace};")).Select(source => source.Name));

    [Fact]
    public void A_folder_uses_only_rows_below_its_own() =>
        AssertNone(
            from use in Uses(Core)
            let folder = FolderOf(use.Namespace)
            where use.Folder != folder && RowOf(use.Folder) >= RowOf(folder)
            select $"{folder} uses {use.Folder}: {use.Where}"
        );

    [Fact]
    public void Benchmarks_do_not_use_reports() =>
        AssertNone(Uses(Benchmarks).Where(use => use.Folder == "Reports").Select(use => use.Where));

    // A search that found nothing would pass every rule.
    [Fact]
    public void Both_searches_find_a_known_use()
    {
        Assert.Contains(CompiledUses(Core), use => FolderOf(use.Namespace) == "Reports" && use.Folder == "Runs");
        Assert.Contains(WrittenUses(Benchmarks), use => use.Folder == "Passwords");
    }

    // The source does not name a type that is only inferred. The compiler leaves no trace of a constant, and ArchUnitNET,
    // which sees into lambdas, async methods and iterators, misses the body of an async iterator. So both are searched.
    private static IEnumerable<Use> Uses(string project) => CompiledUses(project).Concat(WrittenUses(project));

    private static IEnumerable<Use> CompiledUses(string project) =>
        from type in TypesOf(project)
        from dependency in type.Dependencies
        from target in dependency.TargetGenericArguments.Select(argument => argument.Type).Prepend(dependency.Target)
        where !target.IsGenericParameter && IsIn(target, Core)
        select new Use(type.Namespace.FullName, FolderOf(target.Namespace.FullName), $"{type.Name} needs {target.Name}");

    // A folder is written after "Core.", as in a using directive, or before something that it holds: Reports.Sections, Load.K6.
    private static IEnumerable<Use> WrittenUses(string project)
    {
        var held = TypesOf(Core).Select(type => string.Join('.', type.FullName[(Core.Length + 1)..].Split('.', '`').Take(2))).ToHashSet();
        var uses =
            from source in Sources(project)
            from name in DottedName().Matches(source.Code).Select(match => match.Value.Split('.'))
            let qualified = name.SkipWhile(part => part == "TokenSigningBench").ToArray()
            let folder = qualified switch
            {
                ["Core", var next, ..] when RowOf(next) >= 0 => next,
                [var first, var next, ..] when held.Contains($"{first}.{next}") => first,
                _ => Root,
            }
            where folder != Root
            select new Use(source.Namespace, folder, $"{source.Name} names {string.Join('.', name)}");
        return uses.Distinct();
    }

    private static IEnumerable<Source> Sources(string project)
    {
        var root = Path.Combine(Peer.Repository, "src", project);
        var sources =
            from file in Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories)
            let folders = Path.GetRelativePath(root, file).Split(Path.DirectorySeparatorChar)[..^1]
            where folders is not ["bin" or "obj", ..]
            let code = File.ReadLines(file).Where(line => !line.TrimStart().StartsWith("//", StringComparison.Ordinal))
            select new Source(Path.GetFileName(file), string.Join('.', [project, .. folders]), string.Join('\n', code));
        return [.. sources];
    }

    private static IEnumerable<IType> TypesOf(string project) => Compiled.Types.Where(type => IsIn(type, project));

    private static bool IsIn(IType type, string project) => type.Namespace?.FullName.StartsWith(project, StringComparison.Ordinal) == true;

    private static string FolderOf(string coreNamespace) => coreNamespace.Split('.').ElementAtOrDefault(2) ?? Root;

    private static int RowOf(string folder) => Array.FindIndex(Rows, row => row.Contains(folder));

    // Assert.Empty would show only the first few, cut short.
    private static void AssertNone(IEnumerable<string> faults)
    {
        var all = faults.Distinct().Order().ToList();
        Assert.True(all.Count == 0, string.Join('\n', all));
    }

    [GeneratedRegex(@"(?<![\w.])\w+(\.\w+)+")]
    private static partial Regex DottedName();

    private sealed record Source(string Name, string Namespace, string Code);

    /// <summary>Code in a namespace uses a folder of Core.</summary>
    private sealed record Use(string Namespace, string Folder, string Where);
}
