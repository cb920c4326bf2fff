using System.CommandLine;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class CertsCommand : CommandWithExamples
{
    public const string Verb = "certs";
    public const string Summary = "Make the six benchmark certificates, keeping those that are sound.";

    private readonly Option<string> _certs = SharedOptions.Certs();
    private readonly Option<bool> _json = SharedOptions.Json();

    public CertsCommand(Terminal terminal, ISampler sampler)
        : base(Verb, Summary)
    {
        Examples =
        [
            ("tsb certs", "Into ./certs"),
            ("tsb certs --certs bench-keys", "Into another folder"),
            ("tsb certs new --out keys", "A certificate to deploy"),
            ("tsb certs rotate --from https://login.example.com", "Change a live server's key"),
        ];
        _certs.Aliases.Add("--out");
        AddAll(_certs, _json);
        Add(new CertsNewCommand(terminal, sampler));
        Add(new CertsRotateCommand(terminal, sampler));
        SetAction(
            async (parsed, cancellation) =>
            {
                var folder = new CertificateFolder(parsed.GetRequiredValue(_certs), TimeProvider.System);
                var files = await EnsureAsync(folder, BenchCertificate.KeySizes, terminal, cancellation);
                var certificates = files.Select(file => new
                {
                    file.Path,
                    Bits = file.Certificate.KeyBits,
                    CertificateHash = file.Certificate.Hash,
                    file.NotAfter,
                    file.Created,
                    file.Replaced,
                });
                terminal.Show(parsed.GetValue(_json), new { certificates }, () => Describe(files));
                return ExitCode.Done;
            }
        );
    }

    /// <summary>Makes what is missing, with progress, and names each file that had to be replaced.</summary>
    public static async Task<IReadOnlyList<CertificateStatus>> EnsureAsync(
        CertificateFolder folder,
        IReadOnlyList<int> keySizes,
        Terminal terminal,
        CancellationToken cancellation
    )
    {
        var files = await ProgressDisplay.SpinAsync(
            terminal,
            progress => folder.EnsureAsync(keySizes, progress, cancellation)
        );
        foreach (var file in files.Where(file => file.Replaced is not null))
        {
            terminal.Warn(
                $"{file.Path} {file.Replaced}, so it was made again. The old file is {Path.GetFileName(file.Backup)}."
            );
        }
        return files;
    }

    private static Document Describe(IReadOnlyList<CertificateStatus> files) =>
        new(
            "Benchmark certificates",
            [
                new Paragraph(
                    $"{Format.Count(files.Count, "certificate")} for benchmarks are ready. "
                        + "Do this: run tsb to time them."
                ),
                Table.Of(
                    files,
                    new("File", file => file.Certificate.FileName),
                    new("Key", file => KeySpec.Rsa(file.Certificate.KeyBits).DisplayName),
                    new("Signature", file => file.Certificate.Hash),
                    new("Expires", file => Format.Date(file.NotAfter)),
                    new("State", file => file.Created ? "made" : "reused")
                ),
                new Code("", $"Folder: {Path.GetDirectoryName(files[0].Path)}"),
                new Paragraph(
                    $"The password is '{BenchCertificate.Password}'. These are for benchmarks only: never deploy one."
                ),
            ]
        );
}
