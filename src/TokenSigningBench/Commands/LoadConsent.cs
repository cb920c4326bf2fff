using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>Whatever saturates a server, or loads one beyond loopback, asks first.</summary>
internal static class LoadConsent
{
    public static void ConfirmSaturation(this Terminal terminal, Uri address)
    {
        var what = $"{Trust.Origin(address)} for over a minute";
        if (terminal.Confirm?.Invoke($"This saturates {what}, and real users will wait. Is it yours to load?") != true)
        {
            throw new InputException(
                $"Nothing was sent. Saturating {what} makes real users wait, so it needs confirmation or --yes."
            );
        }
    }

    /// <param name="load">What would be sent: "24 logins at once".</param>
    public static void ConfirmLoad(this Terminal terminal, Trust trust, string load)
    {
        var remote = trust.PrivateOrigins.Where(origin => !new Uri(origin).IsLoopback).ToList();
        var what = $"{load} to {Format.List(remote)}";
        if (
            remote.Count > 0
            && terminal.Confirm?.Invoke($"This sends {what}, and can take it down. Is it yours to load?") != true
        )
        {
            throw new InputException(
                $"Nothing was sent. Sending {what} can take it down, so it needs confirmation or --yes."
            );
        }
    }
}
