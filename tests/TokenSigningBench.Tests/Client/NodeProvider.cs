using System.Diagnostics;

namespace TokenSigningBench.Tests.Client;

/// <summary>The oidc-provider package, as tests/node/provider.js runs it.</summary>
public sealed class NodeProvider(Process process, string issuer) : IDisposable
{
    private const string Announcement = "issuer ";

    public string Issuer => issuer;

    public static async Task<NodeProvider> StartAsync(params string[] arguments)
    {
        var process = Peer.Start("node", [Peer.NodeScript("provider.js"), .. arguments]);
        while (await process.StandardOutput.ReadLineAsync(TestContext.Current.CancellationToken) is { } line)
        {
            if (line.StartsWith(Announcement, StringComparison.Ordinal))
                return new(process, line[Announcement.Length..]);
        }

        throw new InvalidOperationException(
            await process.StandardError.ReadToEndAsync(TestContext.Current.CancellationToken)
        );
    }

    public void Dispose()
    {
        process.Kill();
        process.Dispose();
    }
}
