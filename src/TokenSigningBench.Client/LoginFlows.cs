using TokenSigningBench.Audit.Inputs;

namespace TokenSigningBench.Client;

/// <summary>Makes the flow that logs in to one server.</summary>
/// <param name="Provider">Null for a plain login.</param>
public sealed record LoginFlows(Uri Address, Provider? Provider, IReadOnlyList<FoundKey> Keys)
{
    public static async Task<LoginFlows> ForAsync(
        TimedHttpClient http,
        Uri address,
        Provider? provider,
        CancellationToken cancellation
    ) => new(address, provider, provider is null ? [] : [.. (await provider.ReadKeysAsync(http, cancellation)).Keys]);

    public ILoginFlow Over(TimedHttpClient http, LoginSettings login, CancellationToken cancellation) =>
        Provider is null
            ? new PlainLogin(http, Address, login, cancellation)
            : new RelyingParty(http, Provider, login, Keys, cancellation);
}
