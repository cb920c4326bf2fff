using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>A row of Data/causes.yaml, whose head explains the fields.</summary>
internal sealed record CauseType
{
    public required string Id { get; init; }

    public SpanKind? Kind { get; init; }

    public Party? Party { get; init; }

    public CauseCase? Case { get; init; }

    public Grouping? Per { get; init; }

    public LimitOption? Limit { get; init; }

    public double? LimitMs { get; init; }

    /// <summary>Logins made in turn may not show it, so they cannot rule it out.</summary>
    public bool GrowsUnderLoad { get; init; }

    /// <summary>It says where time went, and not why.</summary>
    public bool IsVague { get; init; }

    public string[] Rivals { get; init; } = [];

    public string? Name { get; init; }

    public string? What { get; init; }

    /// <summary>Where it is, if the evidence names no statement and no address.</summary>
    public string? Place { get; init; }

    public string? Meaning { get; init; }

    public string? Fix { get; init; }

    public static IReadOnlyList<CauseType> All { get; } =
    [
        .. DataFile
            .Read<CauseType[]>("causes.yaml")
            .GroupBy(row => row.Id)
            .SelectMany(rows => rows, (rows, row) => row.Completed(rows.First())),
    ];

    /// <summary>It is inferred from when the bad requests come.</summary>
    public bool IsCircumstance =>
        Case is CauseCase.UnderLoad or CauseCase.ColdStart or CauseCase.Occasional or CauseCase.AtHours;

    public static CauseType Of(CauseCase special) => All.First(type => type.Case == special);

    /// <summary>Null for time that is nobody's fault.</summary>
    public static CauseType? Of(SpanKind kind, Party? party) =>
        All.Where(type => type.Kind == kind && type.Case is null)
            .LastOrDefault(type => type.Party == party || type.Party is null);

    public static CauseType? Of(KnownMessage known) =>
        All.Where(type => type.Id == known.Id).MaxBy(type => type.Party == known.Party);

    public double StandsOutAboveMs(Thresholds thresholds) =>
        Limit switch
        {
            LimitOption.Signing => thresholds.SigningMs,
            LimitOption.Password => thresholds.PasswordCheckMs,
            LimitOption.Elsewhere => thresholds.ElsewhereMs,
            _ => LimitMs ?? Criteria.Noticeable,
        };

    private CauseType Completed(CauseType first) =>
        this with
        {
            Kind = Kind ?? first.Kind,
            Per = Per ?? first.Per,
            Limit = Limit ?? first.Limit,
            LimitMs = LimitMs ?? first.LimitMs,
            GrowsUnderLoad = first.GrowsUnderLoad,
            IsVague = IsVague || first.IsVague,
            Name = Name ?? first.Name,
            What = What ?? first.What,
            Fix = Fix ?? first.Fix,
        };
}

/// <summary>The rows that a span's kind and party alone do not choose.</summary>
internal enum CauseCase
{
    SlowQuery,
    BlockedQuery,
    UnseenQuery,
    HungQuery,
    QueryLoop,
    FarDatabase,
    OwnWait,
    Console,
    LargeKey,
    SlowSigner,
    SlowToken,
    Metadata,
    PasswordStep,
    SigningStep,
    Framework,
    RedirectWait,
    UnderLoad,
    UnderWay,
    ColdStart,
    Occasional,
    AtHours,
    Loop,
    LoggedError,
    NoReason,
}

internal enum Grouping
{
    Statement,
    Caller,
    Type,
    Place,
}

internal enum LimitOption
{
    Signing,
    Password,
    Elsewhere,
}
