using TokenSigningBench.Core.Signing;

namespace TokenSigningBench.Core.Timing;

/// <summary>Times the signing of one id_token, in a fraction of a second.</summary>
public static class SigningTimer
{
    public static UnitCost Time(SigningAlgorithm algorithm, SigningKey key) => Time(algorithm, key, Stopwatches.TypicalMs);

    public static UnitCost Time(SigningAlgorithm algorithm, SigningKey key, Func<Action, double> stopwatch)
    {
        if (Stopwatches.Invented.Value is { } invented)
            return new(invented(new() { Key = key.Spec }), TimingSource.Measured);

        var credentials = algorithm.Credentials(key);
        var sign = IdToken.Signer(credentials);
        IdToken.Check(sign(), credentials);
        return new(stopwatch(() => sign()), TimingSource.Measured);
    }

    /// <summary>Times another key of the same kind. An unusual RSA size is scaled from the nearest stand-in.</summary>
    public static UnitCost TimeStandIn(SigningAlgorithm algorithm, KeySpec spec) => TimeStandIn(algorithm, spec, Stopwatches.TypicalMs);

    public static UnitCost TimeStandIn(SigningAlgorithm algorithm, KeySpec spec, Func<Action, double> stopwatch)
    {
        using var key = StandInKeys.For(algorithm, spec);
        return Scale(Time(algorithm, key, stopwatch) with { Source = TimingSource.StandIn }, key.Spec, spec);
    }

    /// <summary>An RSA signature's time grows with the cube of the key's size.</summary>
    public static UnitCost Scale(UnitCost timing, KeySpec from, KeySpec to) =>
        to.Type != KeyTypes.Rsa || from == to
            ? timing
            : new(timing.Ms * Math.Pow((double)to.Bits / from.Bits, 3), TimingSource.Extrapolated);
}
