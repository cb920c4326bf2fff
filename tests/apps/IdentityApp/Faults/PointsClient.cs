using Microsoft.AspNetCore.Identity;

namespace IdentityApp.Faults;

/// <summary>
/// A web service whose delay a test turns up and down, with a POST to /dial/MS. Below 0, it is broken.
/// </summary>
internal sealed class PointsClient : ISignInStep
{
    private static readonly HttpClient Http = new();
    private static int _delayMs;

    public static void Dial(int ms) => _delayMs = ms;

    public async Task RunAsync(IdentityUser user)
    {
        if (_delayMs < 0)
            throw new InvalidOperationException("The store is closed.");
        await Http.GetStringAsync(new Uri(RemoteParties.Instance.Web, $"loyalty?delayMs={_delayMs}"));
    }
}
