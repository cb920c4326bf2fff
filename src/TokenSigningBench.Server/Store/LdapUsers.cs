using System.Collections.Concurrent;
using System.DirectoryServices.Protocols;
using System.Net;
using TokenSigningBench.Server.Metering;

namespace TokenSigningBench.Server.Store;

/// <summary>
/// Checks a password by binding to a directory as the user, so the hash is the directory's cost and not ours.
/// </summary>
/// <param name="directory">
/// Its address, with the users' parent entry as the path: <c>ldap://127.0.0.1/ou=people,dc=example</c>.
/// </param>
internal sealed class LdapUsers(Uri directory) : IUserDirectory, IDisposable
{
    private const int InvalidCredentials = 49;

    private readonly ConcurrentBag<LdapConnection> _idle = [];

    public Task<bool> CheckAsync(string name, string password, CancellationToken cancellation)
    {
        // An empty password is an anonymous bind, which succeeds (RFC 4513, section 5.1.2). A NUL would make it empty.
        if (password.Length == 0 || password.Contains('\0') || name.Length == 0)
            return Task.FromResult(false);

        // Every byte of the name is escaped (RFC 4514, section 2.4), so it cannot name another entry.
        var escaped = string.Concat(System.Text.Encoding.UTF8.GetBytes(name).Select(value => $"\\{value:x2}"));
        using var measuring = RequestCosts.Measure(Part.Store);
        var connection = _idle.TryTake(out var idle) ? idle : Connect();
        var isRight = true;
        try
        {
            connection.Bind(
                new NetworkCredential($"uid={escaped},{Uri.UnescapeDataString(directory.AbsolutePath[1..])}", password)
            );
        }
        catch (LdapException error) when (error.ErrorCode == InvalidCredentials)
        {
            isRight = false;
        }
        catch
        {
            connection.Dispose();
            throw;
        }

        _idle.Add(connection);
        return Task.FromResult(isRight);
    }

    public void Dispose()
    {
        foreach (var connection in _idle)
            connection.Dispose();
    }

    private LdapConnection Connect()
    {
        var isSecure = directory.Scheme == "ldaps";
        var connection = new LdapConnection(
            new LdapDirectoryIdentifier(
                directory.Host,
                directory.Port > 0 ? directory.Port
                    : isSecure ? 636
                    : 389
            ),
            null,
            AuthType.Basic
        );
        connection.SessionOptions.ProtocolVersion = 3;
        if (isSecure)
            connection.SessionOptions.SecureSocketLayer = true;
        return connection;
    }
}
