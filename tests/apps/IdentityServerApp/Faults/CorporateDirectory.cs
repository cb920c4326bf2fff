using System.Net;
using System.Net.Sockets;
using System.Security.Claims;
using System.Text;

namespace IdentityServerApp.Faults;

/// <summary>Awaits a slow directory over a bare socket, as an LDAP client does. No library reports the wait.</summary>
internal sealed class CorporateDirectory(int port) : IClaimSource
{
    public const string Fault = "directory-lookup";

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton<IClaimSource>(new CorporateDirectory(RemoteParties.Instance.DirectoryPort));

    public async Task<Claim> GetClaimAsync(Account account) =>
        new("groups", await SearchAsync($"(uid={account.UserName})"));

    private async Task<string> SearchAsync(string filter)
    {
        using var cost = Planted.Time(Fault);
        using var client = new TcpClient();
        await client.ConnectAsync(IPAddress.Loopback, port);
        await client.GetStream().WriteAsync(Encoding.UTF8.GetBytes($"{filter}\n"));
        using var reader = new StreamReader(client.GetStream());
        return await reader.ReadLineAsync() ?? "";
    }
}
