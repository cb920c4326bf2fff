namespace TokenSigningBench.Core.Live;

/// <summary>How a client departs from the usual browser login with a secret.</summary>
/// <param name="UsesPasswordGrant">It sends the user's password to the token endpoint (RFC 6749, section 4.3).</param>
/// <param name="Pushes">It pushes its authorization requests (RFC 9126), even where the server does not require that.</param>
public sealed record ClientProtocol(bool UsesPasswordGrant = false, bool Pushes = false, ClientKey? Key = null);
