using System.Formats.Tar;
using System.Text;
using CliWrap;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Remote;

/// <summary>
/// Copies the tool to a temporary folder on a host, benchmarks there, brings the run back and cleans up.
/// </summary>
/// <param name="usualTemporary">The temporary folder of a host that sets no TMPDIR.</param>
internal sealed class RemoteBench(Ssh ssh, Bundles bundles, Action<string> progress, string usualTemporary)
{
    // A login script may print anything first, so the facts follow a mark.
    private const string Mark = "TSB-BEGIN\n";

    private static readonly string[] Kept =
    [
        RunFolder.RunFile,
        BenchmarkDotNetFiles.Log,
        BenchmarkDotNetFiles.Markdown,
        BenchmarkDotNetFiles.Json,
    ];

    public async Task<Run> RunAsync(IEnumerable<string> arguments, RunFolder into, CancellationToken cancellation)
    {
        var (platform, temporary, runtimes) = await DescribeHostAsync(cancellation);
        var payload = await bundles.PayloadAsync(platform, runtimes, cancellation);
        var folder = Ssh.Quote($"{temporary.TrimEnd('/')}/tsb-{Guid.NewGuid():N}");
        try
        {
            progress("Copying the tool");
            var archive = PipeSource.Create(payload.WriteAsync);
            var copy = await ssh.RunAsync($"mkdir -m 700 {folder} && tar -xmf - -C {folder}", cancellation, archive);
            if (copy.ExitCode != 0)
                throw new MeasurementException($"The tool could not be copied: {copy.LastError}");

            // When the connection ends for any reason, so does the input. The tool is then stopped, and the folder goes
            // with the shell.
            var run = await ssh.RunAsync(
                $"cd {folder} || exit; clean() {{ cd /; rm -rf {folder}; }}; trap clean EXIT; trap exit HUP PIPE TERM; "
                    + $"exec 3<&0; {payload.Command} bench {string.Join(' ', arguments.Select(Ssh.Quote))} --out run "
                    + "--json >/dev/null & tool=$!; (cat <&3; kill $tool) >/dev/null 2>&1 & watcher=$!; wait $tool; "
                    + $"kill $watcher 2>/dev/null; echo {Mark.Trim()}; [ ! -d run ] || tar -cf - -C run .",
                cancellation,
                progress: progress
            );
            return Unpack(AfterMark(run.Output), into)
                ?? throw new MeasurementException($"The benchmark gave no run: {run.LastError}");
        }
        finally
        {
            await CleanAsync(folder);
        }
    }

    private async Task<Host> DescribeHostAsync(CancellationToken cancellation)
    {
        var facts =
            "uname -s; uname -m; if ls /lib/ld-musl-* >/dev/null 2>&1; then echo -musl; else echo; fi; "
            + $"echo \"${{TMPDIR:-{usualTemporary}}}\"; dotnet --list-runtimes 2>/dev/null";
        var probe = await ssh.RunAsync($"echo {Mark.Trim()}; {facts}", cancellation);
        var lines = Encoding.UTF8.GetString(AfterMark(probe.Output)).Split('\n', 5);
        if (lines is not ["Linux" or "Darwin", var cpu, var libc, var temporary, var runtimes])
        {
            throw new InputException(
                "It is not Linux or macOS with a POSIX shell. Run tsb there yourself, and compare with tsb report."
            );
        }

        var architecture = cpu switch
        {
            "x86_64" => "x64",
            "aarch64" => "arm64",
            _ when cpu.StartsWith("armv", StringComparison.Ordinal) => "arm",
            _ => cpu,
        };
        return new($"{(lines[0] == "Darwin" ? "osx" : "linux")}{libc}-{architecture}", temporary, runtimes);
    }

    private static byte[] AfterMark(byte[] output)
    {
        var at = output.AsSpan().IndexOf(Encoding.ASCII.GetBytes(Mark));
        return at < 0 ? [] : output[(at + Mark.Length)..];
    }

    // Only files of known names are taken, and the reports are made again here: the host is not trusted with paths or
    // HTML.
    private static Run? Unpack(byte[] archive, RunFolder into)
    {
        using var tar = new TarReader(new MemoryStream(archive));
        while (archive.Length > 0 && tar.GetNextEntry() is { } entry)
        {
            var name = Path.GetFileName(entry.Name);
            if (entry.DataStream is { } data && Kept.Contains(name))
            {
                using var content = new MemoryStream();
                data.CopyTo(content);
                AtomicFile.Write(Path.Combine(into.Location, name), content.ToArray());
            }
        }

        if (!File.Exists(Path.Combine(into.Location, RunFolder.RunFile)))
            return null;

        var run = RunReader.Read(into.Location);
        ReportFiles.Save(into, run);
        return run;
    }

    private async Task CleanAsync(string folder)
    {
        using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(40));
        try
        {
            await ssh.RunAsync($"rm -rf {folder}", patience.Token);
        }
        catch (Exception error) when (error is MeasurementException or OperationCanceledException)
        {
            progress($"Could not check that {folder} is gone");
        }
    }

    private sealed record Host(string Platform, string TemporaryFolder, string Runtimes);
}
