using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>
/// A flow is a response type, such as <c>code id_token</c>, or one of the <see cref="Scenarios"/> that is not a login.
/// </summary>
public static class Flows
{
    public const string Code = "code";
    public const string Hybrid = "code id_token";

    /// <summary>The resource owner password grant, which has no browser.</summary>
    public const string Password = "password";

    /// <summary>An application's own login form, with no OpenID Connect.</summary>
    public const string Form = "form";

    /// <summary>A user name and a password posted as JSON, as <c>MapIdentityApi</c> takes them.</summary>
    public const string Json = "json";

    private static readonly string[] ResponseParts = [Code, "id_token", "token"];
    private static readonly string[] Named =
    [
        Code,
        "implicit",
        "hybrid",
        "id_token",
        Scenarios.Refresh,
        Scenarios.ClientCredentials,
    ];

    public static bool IsLogin(string flow) => flow.Split(' ').All(ResponseParts.Contains);

    /// <summary>It needs no client and no discovery document.</summary>
    public static bool IsPlain(string? flow) => flow is Form or Json;

    /// <summary>Reads a flow's name, or a response type with its parts in any order.</summary>
    public static string Parse(string name, params string[] moreNames)
    {
        var parts = name.Replace("id-token", "id_token").Split([' ', '+', ','], StringSplitOptions.RemoveEmptyEntries);
        if (parts.Length > 0 && parts.All(ResponseParts.Contains))
            return string.Join(' ', ResponseParts.Where(parts.Contains));

        return Names.Choose("flow", name.Replace('_', '-'), [.. Named, .. moreNames]) switch
        {
            "implicit" => "id_token token",
            "hybrid" => Hybrid,
            var flow => flow,
        };
    }
}

/// <summary>The private-key operations at one endpoint.</summary>
public sealed record KeyOperations(string Endpoint, int Signatures, int Decryptions = 0)
{
    public const string Authorize = "authorize";
    public const string Token = "token";
}
