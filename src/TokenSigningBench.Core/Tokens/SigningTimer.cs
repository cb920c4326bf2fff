using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Core.Tokens;

/// <summary>Times the signing of one id_token, in a fraction of a second.</summary>
public static class SigningTimer
{
    public static Timing Time(SigningAlgorithm algorithm, SigningKey key)
    {
        var credentials = algorithm.Credentials(key);
        var sign = IdToken.Signer(credentials);
        IdToken.Check(sign(), credentials);
        return new(Stopwatches.TypicalMs(() => sign()), TimingSource.Measured);
    }

    /// <summary>Times another key of the same kind. An unusual RSA size is scaled from the nearest stand-in, by the cube of the size.</summary>
    public static Timing TimeStandIn(SigningAlgorithm algorithm, KeySpec spec)
    {
        using var key = spec.Type == KeyTypes.Rsa ? SigningKey.From(StandInKeys.Create(StandInKeys.Nearest(spec.Bits))) : algorithm.CreateKey(spec);
        var ms = Time(algorithm, key).Ms;
        return key.Spec == spec ? new(ms, TimingSource.StandIn) : new(ms * Math.Pow((double)spec.Bits / key.Spec.Bits, 3), TimingSource.Extrapolated);
    }
}
