using System.Diagnostics;
using System.Globalization;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;

namespace Apps.Shared;

/// <summary>
/// A slow vault, web services and a directory, on loopback. They run in a second copy of the program, so that neither
/// their requests nor their threads are in the application's process. The copy ends when the application does.
/// </summary>
internal sealed record RemoteParties(Process Process, Uri Web, int DirectoryPort)
{
    public const int VaultKeyBits = 2048;
    private const string Switch = "--remote-parties";

    private static readonly Lazy<RemoteParties> Started = new(Start);

    public static RemoteParties Instance => Started.Value;

    public static bool AreAskedFor(string[] arguments) => arguments.Contains(Switch);

    public static async Task ServeAsync()
    {
        var builder = WebApplication.CreateSlimBuilder();
        builder.Logging.ClearProviders();
        builder.WebHost.ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0));
        await using var app = builder.Build();

        using var key = KeyCache.Load(VaultKeyBits);
        app.MapPost("/keys/{name}/sign", (Digest digest) => AfterAsync(85, Sign(key, digest)));
        app.MapGet("/users/{user}/risk", () => AfterAsync(350, 3));
        app.MapGet("/loyalty", (int delayMs) => AfterAsync(delayMs, 120));
        app.MapGet("/flags/{name}", () => AfterAsync(60, true));
        await app.StartAsync();

        using var directory = new TcpListener(IPAddress.Loopback, 0);
        directory.Start();
        _ = AcceptAsync(directory);

        Console.WriteLine(app.Urls.Single());
        Console.WriteLine(((IPEndPoint)directory.LocalEndpoint).Port);
        await Console.In.ReadToEndAsync();
    }

    private static RemoteParties Start()
    {
        var program = new ProcessStartInfo(
            Environment.ProcessPath ?? "dotnet",
            [typeof(RemoteParties).Assembly.Location, Switch]
        )
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        };
        var process =
            Process.Start(program) ?? throw new InvalidOperationException("The remote parties did not start.");
        string NextLine() =>
            process.StandardOutput.ReadLine() ?? throw new InvalidOperationException("The remote parties ended.");
        return new(process, new Uri(NextLine()), int.Parse(NextLine(), CultureInfo.InvariantCulture));
    }

    private static Signature Sign(RSA key, Digest digest) =>
        new(key.SignHash(digest.Value, HashAlgorithmName.SHA256, RSASignaturePadding.Pkcs1));

    private static async Task<T> AfterAsync<T>(int delayMs, T reply)
    {
        await Task.Delay(delayMs);
        return reply;
    }

    private static async Task AcceptAsync(TcpListener directory)
    {
        while (true)
            _ = AnswerAsync(await directory.AcceptTcpClientAsync());
    }

    private static async Task AnswerAsync(TcpClient client)
    {
        using (client)
        {
            using var reader = new StreamReader(client.GetStream());
            await reader.ReadLineAsync();
            await Task.Delay(250);
            await client.GetStream().WriteAsync("staff,sales\n"u8.ToArray());
        }
    }
}

internal sealed record Digest(byte[] Value);

internal sealed record Signature(byte[] Value);
