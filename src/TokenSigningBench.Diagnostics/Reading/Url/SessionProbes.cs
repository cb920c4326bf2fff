using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>
/// Times authorize with a session, without an id_token and with one. The two differ by exactly one token.
/// </summary>
internal sealed class SessionProbes
{
    private readonly LoginSettings _login;
    private readonly List<Probe> _probes;
    private readonly List<Caveat> _caveats = [];

    /// <param name="servers">Those that the provider may be.</param>
    public SessionProbes(Provider provider, LoginSettings login, IEnumerable<ServerProfile> servers)
    {
        // A request that the server is bound to refuse would only leave an error in its log.
        var mayMix = servers.All(server => server.LetsClientMixFlows);
        bool CanWork(Probe probe) =>
            provider.ResponseTypes.Contains(probe.ResponseType)
            && (mayMix || (probe.ResponseType == Flows.Code && login.ResponseType == Flows.Code));

        Probe[] all =
        [
            new(TimedStep.SessionWithCode, Flows.Code, []),
            new(TimedStep.SessionWithIdToken, Flows.Hybrid, []),
        ];
        (_login, _probes) = (login, [.. all.Where(CanWork)]);
    }

    public IReadOnlyList<Caveat> Caveats => _caveats;

    /// <summary>The first of each warms the server up, so it is not timed.</summary>
    public IEnumerable<TimedStep> Steps =>
        _probes.Where(probe => probe.Samples.Count > 1).Select(probe => TimedStep.Of(probe.Name, probe.Samples[1..]));

    /// <summary>A probe that fails is not sent again.</summary>
    public async Task RunAsync(RelyingParty party, CookieJar session)
    {
        foreach (var probe in _probes.ToList())
        {
            try
            {
                var probed = await party.LogInAsync(session, probe.ResponseType, mayLogIn: false, redeem: false);
                probe.Samples.Add([
                    .. probed
                        .Hops.Where(hop => hop.Step != Hop.Push)
                        .Select(hop => SeenRequest.Of(hop.Step, hop.Reply, _login)),
                ]);
            }
            catch (Exception error) when (error is MeasurementException or OperationCanceledException)
            {
                _caveats.Add(new(CaveatKind.ProbeRefused, probe.ResponseType));
                _probes.Remove(probe);
            }
        }
    }

    private sealed record Probe(string Name, string ResponseType, List<IReadOnlyList<SeenRequest>> Samples);
}
