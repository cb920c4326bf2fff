namespace TokenSigningBench.Crypto.Servers;

/// <summary>The kinds of request that are loaded and sized.</summary>
public static class Scenarios
{
    public const string Login = "login",
        Refresh = "refresh",
        ClientCredentials = "client-credentials",
        Introspect = "introspect",
        UserInfo = "userinfo";

    public static IReadOnlyList<string> All { get; } = [Login, Refresh, ClientCredentials, Introspect, UserInfo];
}
