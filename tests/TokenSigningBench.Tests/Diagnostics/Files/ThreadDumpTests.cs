using System.Text.Json;
using TokenSigningBench.Tests.Diagnostics.Processes;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>
/// Dumps that jcmd and dotnet-stack take of real programs, first idle and then with threads in four places.
/// </summary>
public sealed class ThreadDumpTests
{
    // The first thread at the lock gets it, and sleeps.
    private static readonly (string Place, int Threads)[] Places =
    [
        ("socket", 4),
        ("lock", 4),
        ("semaphore", 2),
        ("computing", 1),
    ];

    [Fact]
    public async Task A_Java_programs_threads_are_named_by_where_they_stand()
    {
        var process = Peer.Start("java", [Path.Combine(Peer.Repository, "tests", "apps", "Standing.java")]);
        using var java = new ChildProcess(process);
        await java.ReadLineAsync();

        await AssertPlacesAsync(
            "Standing",
            () => Peer.Run("jcmd", [$"{java.Id}", "Thread.print"]),
            async (place, threads) =>
            {
                await process.StandardInput.WriteLineAsync($"{place}\n{threads}");
                await java.ReadLineAsync();
            }
        );
        (await Tsb.Run("diagnose", "--pid", $"{java.Id}")).AssertRefused($"jcmd {java.Id} Thread.print");
    }

    [Fact]
    public async Task So_are_a_dotnet_programs()
    {
        Peer.Find("dotnet-stack");
        await using var app = await Applications.StartAsync(Applications.Identity, "--Breakable=true");
        using var http = new HttpClient();

        await AssertPlacesAsync(
            "StandingThreads",
            () => Peer.Run("dotnet-stack", ["report", "-p", $"{app.Pid}"]),
            (place, threads) => http.PostAsync($"{app.Address}/stand/{place}/{threads}", null)
        );
    }

    [Fact]
    public async Task A_dump_in_a_log_explains_its_slow_step_and_one_in_json_reads_the_same()
    {
        string[] frames =
        [
            "java.net.Socket.read(Socket.java:1)",
            "com.sun.jndi.ldap.Connection.readReply(Connection.java:1)",
            "com.shop.Staff.find(Staff.java:1)",
        ];
        var access = Enumerable
            .Range(0, 5)
            .Select(minute =>
                $"192.0.2.1 - - [02/Mar/2026:08:0{minute}:00 +0000] \"POST /login HTTP/1.1\" 302 0 2.500\n"
            )
            .ToList();
        var text = $"Full thread dump OpenJDK:\n\n\"executor-thread-1\" #1\n\tat {string.Join("\n\tat ", frames)}\n";
        var json = JsonSerializer.Serialize(
            new { threadDump = new { threadContainers = new[] { new { threads = new[] { new { stack = frames } } } } } }
        );

        var (inLog, alone) = (
            await Diagnosed.Of(string.Concat([.. access[..3], text, .. access[3..]])),
            await Diagnosed.Of(json)
        );

        Assert.StartsWith("5 of 5 logins took 2.50 s", $"{inLog.First["message"]}");
        Assert.All(
            [inLog, alone],
            found => Assert.Equal(["outgoing-call suspected: an LDAP directory, from Staff.find"], found.Causes)
        );
    }

    private static async Task AssertPlacesAsync(string type, Func<string> dump, Func<string, int, Task> stand)
    {
        Assert.Empty((await Diagnosed.Of(dump())).Causes);
        foreach (var (place, threads) in Places)
            await stand(place, threads);

        var (first, second) = (dump(), dump());
        string[] causes =
        [
            $"outgoing-call estimated: {type}.AtSocket",
            $"lock-contention estimated: {type}.AtLock",
            $"lock-contention estimated: {type}.AtSemaphore",
            $"own-code estimated: {type}.Computing",
        ];
        Assert.Equal(causes, (await Diagnosed.Of(first + second)).Causes, StringComparer.OrdinalIgnoreCase);
        Assert.Equal("suspected", (string?)(await Diagnosed.Of(second)).First["basis"]);
    }
}
