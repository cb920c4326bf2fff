using System.DirectoryServices.Protocols;
using System.Net.Mail;
using System.Net.Sockets;
using Microsoft.AspNetCore.Identity;
using Microsoft.Data.SqlClient;
using MySqlConnector;

namespace IdentityApp.Faults;

/// <summary>Binds to the directory at <c>--Remote</c>.</summary>
internal sealed class StaffDirectory(IConfiguration settings, ILogger<StaffDirectory> logger) : ISignInStep
{
    public Task RunAsync(IdentityUser user)
    {
        try
        {
            using var directory = new LdapConnection(settings["Remote"]) { AuthType = AuthType.Anonymous };
            directory.SessionOptions.ProtocolVersion = 3;
            directory.Bind();
        }
        catch (LdapException error)
        {
            logger.Unavailable(error);
        }

        return Task.CompletedTask;
    }
}

/// <summary>Sends mail through the server at <c>--Remote</c>. Cured, the login does not wait for it.</summary>
internal sealed class WelcomeMail(IConfiguration settings, ILogger<WelcomeMail> logger) : ISignInStep
{
    public async Task RunAsync(IdentityUser user) =>
        await (settings.IsCured() ? Task.FromResult(Task.Run(() => SendAsync(user))) : SendAsync(user));

    private async Task SendAsync(IdentityUser user)
    {
        try
        {
            var address = new Uri($"smtp://{settings["Remote"]}");
            using var smtp = new SmtpClient(address.Host, address.Port);
            await smtp.SendMailAsync("shop@example.com", user.Email ?? "", "Welcome back", "");
        }
        catch (Exception error) when (error is SmtpException or SocketException)
        {
            logger.Unavailable(error);
        }
    }
}

/// <summary>A slow statement through MySqlConnector alone, with the connection string <c>--Remote</c>.</summary>
internal sealed class LegacyOrders(IConfiguration settings) : ISignInStep
{
    public async Task RunAsync(IdentityUser user)
    {
        await using var connection = new MySqlConnection(settings["Remote"]);
        await connection.OpenAsync();
        await using var command = new MySqlCommand(
            "SELECT SLEEP(0.3) FROM mysql.user WHERE Host = 'localhost' LIMIT 1",
            connection
        );
        await command.ExecuteScalarAsync();
    }
}

/// <summary>A statement through SqlClient alone, with the connection string <c>--Remote</c>.</summary>
internal sealed class Warehouse(IConfiguration settings, ILogger<Warehouse> logger) : ISignInStep
{
    public Task RunAsync(IdentityUser user)
    {
        try
        {
            using var connection = new SqlConnection(settings["Remote"]);
            connection.Open();
            using var command = new SqlCommand("SELECT [Stock] FROM [Shelves] WHERE [Owner] = 'alice'", connection);
            command.ExecuteNonQuery();
        }
        catch (SqlException error)
        {
            logger.Unavailable(error);
        }

        return Task.CompletedTask;
    }
}

/// <summary>
/// Empties SqlClient's pool after each use, so that every login connects. Cured, it leaves the pool alone.
/// </summary>
internal sealed class Stockroom(IConfiguration settings) : ISignInStep
{
    public async Task RunAsync(IdentityUser user)
    {
        await using var connection = new SqlConnection(settings["Remote"]);
        await connection.OpenAsync();
        if (!settings.IsCured())
            SqlConnection.ClearPool(connection);
    }
}

/// <summary>Reads the file at <c>--Remote</c> in every login. Cured, it reads it once.</summary>
internal sealed class Blocklist(IConfiguration settings) : ISignInStep
{
    private string? _names;

    public Task RunAsync(IdentityUser user)
    {
        if (_names is null || !settings.IsCured())
            _names = File.ReadAllText($"{settings["Remote"]}");
        return Task.CompletedTask;
    }
}

internal static partial class ServiceLog
{
    [LoggerMessage(LogLevel.Error, "A service is unavailable")]
    public static partial void Unavailable(this ILogger logger, Exception error);
}
