using System.Net.Sockets;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>A Unix socket, or on Windows a named pipe, and which side listens on it.</summary>
internal sealed record DiagnosticPort(string Address, bool WeListen)
{
    private const string PipeFolder = @"\\.\pipe\";

    // socket(7): SOL_SOCKET, SO_PEERCRED and the size of struct ucred, which starts with the process id.
    private const int SocketLevel = 1;
    private const int PeerCredentials = 17;
    private const int CredentialsBytes = 12;

    /// <summary>The port as the client library and dotnet-trace spell it.</summary>
    public string Setting => WeListen ? $"{Address},listen" : $"{Address},connect";

    public static DiagnosticPort Parse(string text)
    {
        var parts = text.Split(',');
        var role = parts.ElementAtOrDefault(1)?.ToLowerInvariant();
        if (string.IsNullOrWhiteSpace(parts[0]) || parts.Length > 2 || role is not (null or "connect" or "listen"))
            throw new InputException($"'{text}' is not a diagnostic port. Give PATH, PATH,connect or PATH,listen.");

        var address = OperatingSystem.IsWindows()
            ? parts[0].Replace(PipeFolder, "", StringComparison.OrdinalIgnoreCase)
            : Path.GetFullPath(parts[0]);
        var exists = Exists(address);
        return role switch
        {
            // Listening would replace the file.
            "listen" when exists => throw new InputException(
                $"{address} exists already. Connect to it, delete it or listen elsewhere."
            ),
            "connect" when !exists => throw new InputException(
                $"There is no diagnostic port at {address}. "
                    + "Check that the server runs, and that its folder is shared with tsb."
            ),
            _ => new(address, WeListen: !exists),
        };
    }

    /// <summary>
    /// The id, in our namespace, of the process that listens on the socket; null if the system does not tell.
    /// </summary>
    public async Task<int?> FindOwnerAsync(CancellationToken cancellation)
    {
        if (WeListen || !OperatingSystem.IsLinux())
            return null;

        using var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        await socket.ConnectAsync(new UnixDomainSocketEndPoint(Address), cancellation);
        var credentials = new byte[CredentialsBytes];
        socket.GetRawSocketOption(SocketLevel, PeerCredentials, credentials);
        var id = BitConverter.ToInt32(credentials);
        return id > 0 ? id : null;
    }

    // File.Exists would open a pipe, and so use up the one connection that it offers.
    private static bool Exists(string address) =>
        OperatingSystem.IsWindows()
            ? Directory.EnumerateFiles(PipeFolder).Contains(PipeFolder + address, StringComparer.OrdinalIgnoreCase)
            : IsThere(address);

    // Path.Exists is also false where we may not look.
    private static bool IsThere(string path)
    {
        try
        {
            return File.GetAttributes(path) >= 0;
        }
        catch (UnauthorizedAccessException error)
        {
            throw AttachErrors.Denied($"the process at {path}", error);
        }
        catch (IOException)
        {
            return false;
        }
    }
}
