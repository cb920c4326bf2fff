namespace TokenSigningBench.Diagnostics.Model;

/// <summary>One step of a login.</summary>
/// <param name="Endpoint">The method and the route, fit to print: <c>POST /connect/token</c>.</param>
public sealed record Step(string Endpoint, StepKind Kind, SuccessReply Success = SuccessReply.Any)
{
    /// <summary>It checks something that a person typed, so some refusals are right.</summary>
    public bool ChecksSecret => Kind is StepKind.Password or StepKind.SecondFactor;

    public bool IsInLogin => Kind <= StepKind.Token;
}

/// <summary>What a request is for, in the order of a login.</summary>
public enum StepKind
{
    Push,
    Authorize,
    Form,

    /// <summary>The redirect to an outside provider.</summary>
    Provider,
    Passkey,
    Password,

    /// <summary>The return from an outside provider, or an application's from its login server.</summary>
    ProviderReturn,
    SecondFactorForm,
    SecondFactor,

    /// <summary>Consent, a required action, or linking an outside account.</summary>
    Action,
    Callback,
    Token,
    ErrorPage,

    /// <summary>A token request that is known to be a refresh or a service's.</summary>
    ServiceToken,

    /// <summary>Userinfo, introspection or the end of a session.</summary>
    Service,

    /// <summary>Discovery or the JWKS.</summary>
    Metadata,
}

/// <summary>What a 200 means at a step. Data/steps.yaml explains each.</summary>
public enum SuccessReply
{
    Any,
    Redirect,
    Pages,
    Either,
    Hidden,
}
