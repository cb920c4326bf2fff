using System.CommandLine;
using System.Globalization;
using TokenSigningBench.Audit.Calibration;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class CalibrateCommand : CommandWithExamples
{
    public const string Verb = "calibrate";
    public const string Summary =
        "Find the strongest password hash, and the cheapest signing key, that fit your budget on this machine.";

    private readonly Option<double> _budget = TypedOption.Time(
        "--budget",
        "How long one password check may take",
        "250ms"
    );
    private readonly Option<string> _scheme = SharedOptions.Text(
        "--scheme",
        "NAME",
        "Only pbkdf2, pbkdf2-sha1, pbkdf2-sha256, pbkdf2-sha512, bcrypt or argon2id"
    );
    private readonly Option<double?> _logins = TypedOption.Rate(
        "--logins",
        "The peak rate of password logins, such as 50/s"
    );
    private readonly Option<int?> _cores = TypedOption.Count(
        "--cores",
        "The cores that check passwords (default: this machine's)",
        least: 1,
        most: 100_000
    );
    private readonly Option<double> _utilisation = TypedOption.Share(
        "--utilisation",
        "How busy hashing may keep them at the peak",
        "70%"
    );
    private readonly Option<double?> _memory = TypedOption.Size(
        "--memory",
        "Argon2id's memory for all cores together (default: 64MiB each, and for Keycloak at most 256MiB in all)"
    );
    private readonly Option<string> _strength = SharedOptions.Text(
        "--strength",
        "112|128|192",
        "The signing key's least strength, in bits",
        "112"
    );
    private readonly Option<string> _server = SharedOptions.Text(
        "--server",
        "NAME",
        $"Recommend a setting for {Format.List(HashTarget.Names, "or")} (default: ASP.NET Core Identity)"
    );
    private readonly AnswerOptions _answer;

    public CalibrateCommand(Terminal terminal, ISampler sampler)
        : base(Verb, Summary)
    {
        Examples =
        [
            ("tsb calibrate", "What fits in 250 ms?"),
            ("tsb calibrate --server keycloak --out hash.html", "The same for Keycloak, also as a page to send"),
            ("tsb calibrate --budget 500ms --logins 50/s --cores 4 --memory 2GiB", "What fits the morning peak?"),
        ];
        _answer = new(CalibrationReport.Title, terminal);
        AddAll([_server, _budget, _scheme, _logins, _cores, _utilisation, _memory, _strength, .. _answer.All]);
        SetAction((parsed, cancellation) => Task.FromResult(Run(parsed, terminal, sampler, cancellation)));
    }

    private int Run(ParseResult parsed, Terminal terminal, ISampler sampler, CancellationToken cancellation)
    {
        var budget = new HashBudget(
            parsed.GetValue(_budget),
            parsed.GetValue(_cores) ?? Environment.ProcessorCount,
            parsed.GetValue(_logins),
            parsed.GetValue(_utilisation) is > 0 and <= 1 and var share
                ? share
                : throw new InputException(
                    $"--utilisation '{parsed.AsTyped(_utilisation)}' must be above 0% and at most 100%."
                ),
            parsed.GetValue(_memory)
        );
        budget.Validate(GC.GetGCMemoryInfo().TotalAvailableMemoryBytes);
        var strength = int.Parse(
            Names.Choose(
                "strength",
                parsed.GetRequiredValue(_strength),
                [.. KeyAdvice.Strengths.Select(bits => $"{bits}")]
            ),
            CultureInfo.InvariantCulture
        );
        var schemes = Calibrator.Schemes(parsed.GetValue(_scheme));
        var target = HashTarget.For(parsed.GetValue(_server), schemes);
        var files = _answer.Claim(parsed);
        OptimizedBuild.Require(typeof(Calibrator).Assembly);

        terminal.Note("Measuring, for up to 15 seconds, or longer on a busy machine");
        var result = Calibrator.Calibrate(budget, schemes, strength, sampler, cancellation, target);
        _answer.Show(parsed, result, CalibrationReport.Build(result), files);
        return ExitCode.Done;
    }
}
