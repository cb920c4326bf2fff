using Microsoft.Playwright;

namespace TokenSigningBench.Tests.Support;

public static class Browsers
{
    /// <summary>Runs a test on a page of the system's Chromium, which is kept from calling home.</summary>
    public static async Task WithPageAsync(Func<IPage, Task> test, string? har = null)
    {
        var chromium = Peer.Find("chromium");
        using var playwright = await Playwright.CreateAsync();
        await using var browser = await playwright.Chromium.LaunchAsync(
            new()
            {
                ExecutablePath = chromium,
                Args =
                [
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--disable-quic",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                ],
            }
        );
        await using var context = await browser.NewContextAsync(new() { RecordHarPath = har });
        await test(await context.NewPageAsync());
        await context.CloseAsync();
    }
}
