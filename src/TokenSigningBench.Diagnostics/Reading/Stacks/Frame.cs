using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Reading.Stacks;

/// <summary>A method on a stack.</summary>
/// <param name="Name">As its author wrote it, with its namespace.</param>
internal sealed partial record Frame(string Name, Marks Marks, bool IsOwn)
{
    /// <summary>The short name of every lambda of a minimal API.</summary>
    public const string TopLevel = "Program.Main";

    /// <summary><c>Type.Method</c>.</summary>
    public string ShortName => string.Join('.', Name.Replace("..ctor", ".ctor").Split('.').TakeLast(2));

    public LibraryWork? Work { get; } = IsOwn ? null : LibraryWork.Of(Name);

    /// <summary>A stub, or a method that the runtime did not name.</summary>
    public static Frame Unknown { get; } = new("", Marks.None, IsOwn: false);

    /// <param name="method">As the runtime spells it: <c>Shop.Orders+&lt;LoadAsync&gt;d__3.MoveNext()</c>.</param>
    public static Frame Of(string method, string assembly, string commandLine)
    {
        if (method.Length == 0 || Stub().IsMatch(method) || assembly.Length == 0)
            return Unknown;

        var plain = Generics().Replace(method.Split('(')[0], "");
        var generated = TopLevelFunction().Match(plain) is { Success: true } function
            ? function
            : Generated().Match(plain);
        var name = (generated.Success ? $"{generated.Groups["type"]}.{generated.Groups["method"]}" : plain).Replace(
            '+',
            '.'
        );
        var isEntry = Regex.IsMatch(
            commandLine,
            $@"(?:^|[\\/ ""]){Regex.Escape(assembly)}(?:\.dll|\.exe)?(?:$|[ ""])",
            RegexOptions.IgnoreCase
        );
        var isOwn = isEntry || !FrameMarks.IsLibrary(assembly);

        // A hashing library that we do not know, or a wrapper of a database's commands, is still recognised by its
        // type's name.
        return new(name, isOwn ? FrameMarks.Of(name) & (Marks.Hash | Marks.Database) : FrameMarks.Of(name), isOwn);
    }

    // The runtime's own, and the compiler's for an async method's call to its base class.
    [GeneratedRegex(@"^dynamicClass|\.<>n__[0-9]")]
    private static partial Regex Stub();

    [GeneratedRegex(@"`\d+|\[.*\]")]
    private static partial Regex Generics();

    // A minimal API's handlers are all local to Main, which would tell none from another.
    [GeneratedRegex(@"^(?<type>Program)[.+]<+Main>\$>g__(?<method>\w+)")]
    private static partial Regex TopLevelFunction();

    // The compiler names an async method's state machine, a lambda and a local function after the method that has them.
    [GeneratedRegex(@"^(?<type>[^<]+?)(?:[.+]<>[^.+]*)?[.+]<+(?:[\w.-]+[.-])?(?<method>\w+)>")]
    private static partial Regex Generated();
}
