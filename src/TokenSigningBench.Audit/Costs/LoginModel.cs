using System.Text.Json.Serialization;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Costs;

/// <summary>Which server and flow a login uses, and so how many private-key operations it costs and where.</summary>
/// <param name="Flow">One of the <see cref="Flows"/>.</param>
/// <param name="Assumption">Where the server and the flow came from, in words.</param>
public sealed record LoginModel([property: JsonIgnore] ServerProfile Server, string Flow, string Assumption = "")
{
    /// <summary>The code flow of the default server.</summary>
    public static LoginModel Usual { get; } = new(ServerProfiles.Default, Flows.Code);

    [JsonPropertyName("server"), JsonPropertyOrder(-1)]
    public string ServerName => Server.Name;

    /// <summary>Known to be a .NET server, not merely assumed to be.</summary>
    public bool IsDotNet { get; init; }

    public bool ChecksPassword => Flows.IsLogin(Flow) || Flow == Flows.Password;

    /// <summary>Only a live login shows this.</summary>
    [JsonIgnore]
    public bool IssuesRefreshToken { get; init; }

    /// <summary>
    /// Only a live login shows this. Keycloak gives even a client one, if it asks for the openid scope.
    /// </summary>
    [JsonIgnore]
    public bool IssuesIdToken { get; init; }

    public IReadOnlyList<KeyOperations> Operations =>
        Flow == Scenarios.ClientCredentials && IssuesIdToken
            ? [new(KeyOperations.Token, 2)]
            : Server.Operations(Flow, IssuesRefreshToken);

    [JsonIgnore]
    public int Signatures => Operations.Sum(step => step.Signatures);

    [JsonIgnore]
    public int Decryptions => Operations.Sum(step => step.Decryptions);

    /// <summary>The same server under one of the <see cref="Scenarios"/>.</summary>
    public LoginModel For(string scenario) => scenario == Scenarios.Login ? this : this with { Flow = scenario };

    /// <summary>
    /// What a live login did, else what the user said, else what the inputs show, else the commonest case.
    /// </summary>
    public static LoginModel Infer(
        Setup setup,
        ServerProfile? server,
        string? flow,
        string? usedFlow = null,
        bool issuesRefreshToken = false,
        bool issuesIdToken = false
    )
    {
        var (chosenServer, whyServer) = (
            server,
            setup.Clues.Where(clue => clue.Server is not null).MinBy(clue => clue.IsWeak)
        ) switch
        {
            ({ } given, _) => (given, "as given"),
            (_, { Server: { } shown } clue) => (shown, $"as {clue.Reason}"),
            _ => (ServerProfiles.Unknown, "name it with --server"),
        };
        var (chosenFlow, whyFlow) = (usedFlow, flow) switch
        {
            ({ } used, _) => (used, "as the login used"),
            (_, { } given) => (given, "as given"),
            _ when setup.Tokens.Any(token => token.IsHybrid) => (Flows.Hybrid, "as a token has c_hash"),
            _ => (Flows.Code, "assumed; set it with --flow"),
        };
        var model = new LoginModel(chosenServer, chosenFlow)
        {
            IsDotNet = chosenServer.IsDotNet && (server is not null || setup.Clues.Count > 0),
            IssuesRefreshToken = issuesRefreshToken,
            IssuesIdToken = issuesIdToken,
        };
        var steps = model.Operations.Select(step =>
            $"{InWords(step.Signatures, step.Decryptions)} at the {step.Endpoint} endpoint"
        );
        var assumption =
            $"The server is {(server is null ? chosenServer.NameFromClues : chosenServer.DisplayName)} "
            + $"({whyServer}) and the flow is '{chosenFlow}' ({whyFlow}): {string.Join(", then ", steps)}.";
        return model with { Assumption = assumption };
    }

    public static string InWords(int signatures, int decryptions) =>
        Format.Count(signatures, "signature")
        + (decryptions > 0 ? $" and {Format.Count(decryptions, "decryption")}" : "");
}
