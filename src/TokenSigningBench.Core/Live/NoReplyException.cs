namespace TokenSigningBench.Core.Live;

/// <summary>Why a measurement failed: a request passed its time limit. That is no timing, but it is evidence of a stall.</summary>
public sealed class NoReplyException(HttpMethod method, Uri uri, double waitedMs) : Exception("A request passed its time limit.")
{
    public HttpMethod Method => method;
    public Uri Uri => uri;
    public double WaitedMs => waitedMs;

    /// <summary>Null if the measurement failed for another reason.</summary>
    public static NoReplyException? In(MeasurementException error) => error.GetBaseException() as NoReplyException;
}
