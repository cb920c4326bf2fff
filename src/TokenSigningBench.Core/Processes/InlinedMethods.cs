namespace TokenSigningBench.Core.Processes;

/// <summary>
/// Infers the application's method that a stack lacks. A warm server has inlined the only implementation of an interface into
/// its caller, but the runtime still lists that method, as it was compiled on its own first.
/// </summary>
internal sealed class InlinedMethods
{
    // Each row is work at a place in the server, and the method through which an application's own code would do it there.
    private static readonly ExtensionPoint[] ExtensionPoints =
    [
        new(Marks.KeyLoading, "DefaultKeyMaterialService.GetSigningCredentialsAsync", ["GetSigningCredentialsAsync"]),
        new(Marks.KeyLoading, "DefaultKeyMaterialService.GetAllSigningCredentialsAsync", ["GetSigningCredentialsAsync"]),
        new(Marks.KeyLoading, "DefaultKeyMaterialService.GetValidationKeysAsync", ["GetValidationKeysAsync"]),
        new(Marks.Hash, "SecretValidator.ValidateAsync", ["ValidateAsync"]),
        new(Marks.Hash, "OpenIddictApplicationManager.ValidateClientSecretAsync", ["ValidateClientSecretAsync"]),
        new(Marks.ManagedSigning | Marks.TokenCreation, HostMethod: null, ["Sign", "SignHash", "TrySignHash"]),
    ];

    private static readonly HashSet<string> Names = [.. ExtensionPoints.SelectMany(point => point.Methods)];

    private readonly HashSet<(long Module, string Type, string Name)> _methods = [];
    private readonly Dictionary<long, string> _assemblies = [];

    public void MethodListed(long module, string type, string name)
    {
        if (Names.Contains(name))
            _methods.Add((module, type, name));
    }

    public void ModuleListed(long module, string assembly) => _assemblies[module] = assembly;

    /// <summary>Names the method, and says that it is inferred. Null unless exactly one of the application's fits.</summary>
    public string? MissingFrom(StackFacts stack, string commandLine)
    {
        if (stack.HostMethod is not { } host)
            return null;

        var names = ExtensionPoints
            .Where(point => stack.Marks.HasFlag(point.Work) && (point.HostMethod is null || point.HostMethod == host))
            .SelectMany(point => point.Methods)
            .ToHashSet();
        var fitting = _methods
            .Where(method => names.Contains(method.Name))
            .Select(method => Frame.Of($"{method.Type}.{method.Name}", _assemblies.GetValueOrDefault(method.Module, ""), commandLine))
            .Where(frame => frame.IsOwn)
            .ToList();
        return fitting is [var only] ? $"{only.ShortName} (inferred: inlined into {host})" : null;
    }

    /// <param name="HostMethod">Null for any of the server's.</param>
    private sealed record ExtensionPoint(Marks Work, string? HostMethod, string[] Methods);
}
