using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Client;

/// <summary>How a client departs from the usual browser login with a secret.</summary>
/// <param name="Flow">The flow that the user asked for, if any.</param>
/// <param name="Pushes">
/// It pushes its authorization requests (RFC 9126), even where the server does not require that.
/// </param>
public sealed record ClientProtocol(string? Flow = null, bool Pushes = false, ClientKey? Key = null)
{
    /// <summary>It sends the user's password to the token endpoint (RFC 6749, section 4.3).</summary>
    public bool UsesPasswordGrant => Flow == Flows.Password;
}
