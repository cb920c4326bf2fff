using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Live;

/// <summary>What our own tagged logins took, from here.</summary>
/// <param name="ConcurrentMs">The mean of those made at once; null if none were.</param>
public sealed record LoginTimes(IReadOnlyList<double> SerialMs, int Concurrency, double? ConcurrentMs);

/// <summary>Logins to watch from inside: some in turn, and then some at once.</summary>
public sealed class LoginSeries(Func<TimedHttpClient> connect, Uri address, LoginSettings login, CancellationToken cancellation)
{
    public const int MostAtOnce = 200;

    // Slow logins are few, so that the answer comes in half a minute.
    private const double SerialBudgetMs = 6000;
    private const int FewestSerial = 2;

    public async Task<LoginTimes> RunAsync(int samples, int concurrency)
    {
        using var http = connect();
        var provider = await Provider.DiscoverAsync(http, address, cancellation);
        List<FoundKey> keys = [.. (await Prober.ReadKeysAsync(http, provider, cancellation)).Keys];
        async Task<double> LogInAsync(TimedHttpClient over, LoginTag? tag, CancellationToken stop)
        {
            over.TraceParent = tag?.ToHeader();
            var attempt = await new RelyingParty(over, provider, login, keys, stop).RunAsync(login.NewSession(address));
            return attempt.Hops.Sum(hop => hop.Reply.Ms);
        }

        // The server compiles its tracing code during the first, which is therefore not tagged.
        await LogInAsync(http, null, cancellation);
        List<double> serialMs = [];
        while (serialMs.Count < samples && (serialMs.Count < FewestSerial || serialMs.Sum() < SerialBudgetMs))
            serialMs.Add(await LogInAsync(http, new(serialMs.Count, IsConcurrent: false), cancellation));
        if (concurrency < 2)
            return new(serialMs, concurrency, null);

        // The password has just been accepted. If one login fails now, the others are stopped.
        var concurrentMs = new double[concurrency];
        var options = new ParallelOptions { MaxDegreeOfParallelism = concurrency, CancellationToken = cancellation };
        await Parallel.ForAsync(
            0,
            concurrency,
            options,
            async (number, stop) =>
            {
                using var own = connect();
                concurrentMs[number] = await LogInAsync(own, new(number, IsConcurrent: true), stop);
            }
        );
        return new(serialMs, concurrency, concurrentMs.Average());
    }
}
