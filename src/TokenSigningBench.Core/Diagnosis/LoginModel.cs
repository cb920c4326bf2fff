using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Reports;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>The private-key operations of one request.</summary>
public sealed record KeyOperations(string Endpoint, int Signatures, int Decryptions = 0);

/// <summary>Which server and flow a login uses, and so how many private-key operations it costs and where.</summary>
/// <param name="Flow">A response type, <c>refresh</c> or <c>client-credentials</c>.</param>
/// <param name="Assumption">Where the server and the flow came from, in words.</param>
public sealed record LoginModel(ServerKind Server, string Flow, string Assumption)
{
    public const string Refresh = "refresh",
        ClientCredentials = "client-credentials";
    public const string Authorize = "authorize",
        Token = "token";

    /// <summary>An access token and an id_token: the code flow in Duende and Keycloak.</summary>
    public const int UsualSignatures = 2;

    private static readonly string[] ResponseParts = ["code", "id_token", "token"];

    /// <summary>Known to be a .NET server, not merely assumed to be.</summary>
    public bool IsDotNet { get; init; }

    public bool ChecksPassword => Flow is not (Refresh or ClientCredentials);

    /// <summary>
    /// With JWT access tokens and no refresh token at login. Duende's are from its response generators, Keycloak's code flow
    /// from the wire. OpenIddict also signs its codes and refresh tokens, encrypts them, and decrypts them when they come back.
    /// </summary>
    public IReadOnlyList<KeyOperations> Operations
    {
        get
        {
            var own = Server == ServerKind.Openiddict ? 1 : 0;
            var parts = Flow.Split(' ');
            return Flow switch
            {
                Refresh => [new(Token, 2 + own, own)],
                ClientCredentials => [new(Token, 1)],
                _ when parts.Contains("code") => [new(Authorize, parts.Length - 1 + own), new(Token, 2, own)],
                _ => [new(Authorize, parts.Length)],
            };
        }
    }

    public static string NameOf(ServerKind server) =>
        server switch
        {
            ServerKind.Duende => "Duende IdentityServer",
            ServerKind.Openiddict => "OpenIddict",
            _ => "Keycloak",
        };

    /// <summary>A flow's name, or a response type with its parts in any order.</summary>
    public static string ParseFlow(string name)
    {
        var parts = name.Replace("id-token", "id_token", StringComparison.Ordinal)
            .Split([' ', '+', ','], StringSplitOptions.RemoveEmptyEntries);
        return parts.Length > 0 && parts.All(ResponseParts.Contains)
            ? string.Join(' ', ResponseParts.Where(parts.Contains))
            : Names.Choose("flow", name.Replace('_', '-'), ["code", "implicit", "hybrid", "id_token", Refresh, ClientCredentials]) switch
            {
                "implicit" => "id_token token",
                "hybrid" => "code id_token",
                var flow => flow,
            };
    }

    /// <summary>What the user said, else what the inputs show, else the commonest case.</summary>
    /// <param name="flowWasUsed">The flow is that of a live login.</param>
    public static LoginModel Infer(Setup setup, ServerKind? server, string? flow, bool flowWasUsed = false)
    {
        var clue = setup.Clues.FirstOrDefault(found => found.Server is not null);
        var chosen = server ?? clue?.Server ?? ServerKind.Duende;
        var isHybrid = setup.Tokens.Any(token => token.IsHybrid);
        var whyServer =
            server is not null ? "as given"
            : clue is not null ? $"as {clue.Reason}"
            : "assumed; set it with --server";
        var whyFlow =
            flowWasUsed ? "as the login used"
            : flow is not null ? "as given"
            : isHybrid ? "as a token has c_hash"
            : "assumed; set it with --flow";
        var model = new LoginModel(chosen, flow ?? (isHybrid ? "code id_token" : "code"), "")
        {
            IsDotNet = chosen != ServerKind.Keycloak && (server is not null || setup.Clues.Count > 0),
        };
        var operations = model.Operations.Select(step =>
            $"{Format.Count(step.Signatures, "signature")}{(step.Decryptions > 0 ? $" and {Format.Count(step.Decryptions, "decryption")}" : "")} at the {step.Endpoint} endpoint"
        );
        return model with
        {
            Assumption =
                $"The server is {NameOf(chosen)} ({whyServer}) and the flow is '{model.Flow}' ({whyFlow}): "
                + $"{string.Join(", then ", operations)}.",
        };
    }
}
