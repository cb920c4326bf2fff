using System.Buffers.Binary;
using TokenSigningBench.Commands;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>A real server's trace, taken once and then damaged.</summary>
public sealed class DamagedTraceTests : IDisposable
{
    private static readonly Lazy<Task<byte[]>> Whole = new(TakeAsync);

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task A_trace_is_read_with_no_temporary_folder_to_copy_it_to()
    {
        var trace = _temp.Write("whole.nettrace", await Whole.Value);
        var notAFolder = _temp.Write("tmp", "");

        var report = Peer.Run("env", [$"TMPDIR={notAFolder}", .. WorkerCommand.Self(), "diagnose", trace, "--json"]);

        Assert.Contains("FraudClient", report);
    }

    [Fact]
    public async Task A_count_that_runs_past_its_event_does_not_abort_the_process()
    {
        // In a MethodILToNativeMap event the count follows a ReJIT id and an extent of zero. The prologue's offset, -2,
        // is next.
        const int Zeros = 9;
        byte[] prologue = [0xFE, 0xFF, 0xFF, 0xFF];
        byte[] bytes = [.. await Whole.Value];
        var counts = Enumerable
            .Range(Zeros, bytes.Length - Zeros - sizeof(ushort))
            .Where(at =>
                bytes.AsSpan(at + sizeof(ushort)).StartsWith(prologue)
                && !bytes.AsSpan(at - Zeros, Zeros).ContainsAnyExcept((byte)0)
            )
            .ToList();
        counts.ForEach(at => BinaryPrimitives.WriteInt16LittleEndian(bytes.AsSpan(at), short.MaxValue));

        var report = Peer.Run(
            "env",
            [
                $"TMPDIR={_temp.Root}",
                .. WorkerCommand.Self(),
                "diagnose",
                _temp.Write("counts.nettrace", bytes),
                "--json",
            ]
        );

        Assert.NotEmpty(counts);
        Assert.Contains("FraudClient", report);
    }

    [Fact]
    public async Task A_block_whose_name_has_a_negative_length_is_refused()
    {
        byte[] bytes = [.. await Whole.Value];
        var length = bytes.AsSpan().IndexOf("EventBlock"u8) - sizeof(int);
        BinaryPrimitives.WriteInt32LittleEndian(bytes.AsSpan(length), int.MinValue + 10);

        (await Tsb.RunInvented("diagnose", _temp.Write("name.nettrace", bytes))).AssertRefused("damaged");
    }

    [Fact]
    public async Task A_trace_that_is_cut_off_anywhere_is_refused()
    {
        var bytes = await Whole.Value;

        foreach (var length in new[] { "Nettrace".Length, 100, bytes.Length / 2, bytes.Length - 1000 })
            (await Tsb.RunInvented("diagnose", _temp.Write("cut.nettrace", bytes[..length]))).AssertRefused("cut off");
    }

    [Fact]
    public async Task A_mutated_trace_is_read_or_refused()
    {
        foreach (var bytes in Mutations.Of(await Whole.Value, count: 12))
        {
            var run = await Tsb.RunInvented("diagnose", _temp.Write("mutated.nettrace", bytes), "--json");

            Assert.True(
                run.Exit is 0 or 2 || run.Out.Contains("There is no login", StringComparison.Ordinal),
                run.Error
            );
        }
    }

    private static async Task<byte[]> TakeAsync()
    {
        using var temp = new TempFolder();
        await using var app = await Applications.StartAsync(Applications.OpenIddict, "--Faults", "fraud-check");
        var kept = temp["login.nettrace"];
        var run = await Tsb.RunInvented([
            "diagnose",
            app.Address,
            .. app.Login,
            "--pid",
            $"{app.Pid}",
            "--samples",
            "1",
            "--keep-trace",
            kept,
        ]);
        Assert.True(run.Exit == 0, run.Error);
        return await File.ReadAllBytesAsync(kept);
    }
}
