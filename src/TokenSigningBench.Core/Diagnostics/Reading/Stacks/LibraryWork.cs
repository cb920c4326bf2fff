using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.Stacks;

/// <summary>Work whose kind a library's frame gives away, whatever else is on the stack.</summary>
/// <param name="Rank">Where several show at once, the lowest counts: a log sink that writes to a database is logging.</param>
/// <param name="Detail">One of <see cref="Details"/>.</param>
internal sealed record LibraryWork(int Rank, SpanKind Kind, string? Detail, Regex Frames)
{
    private const string Http = @"System\.Net\.Http\.";

    private static readonly (SpanKind Kind, string? Detail, string Frames)[] Rows =
    [
        (
            SpanKind.Logging,
            null,
            @"Microsoft\.Extensions\.Logging\.(?:Logger|Console\.)|Serilog\.(?:Core|Sinks)\.|NLog\.(?:Logger|Targets\.)|log4net\."
        ),
        (SpanKind.Logging, null, @"System\.(?:Console\.Write|ConsolePal\.|Diagnostics\.TraceInternal\.)"),
        (SpanKind.Throwing, null, @"System\.Runtime\.(?:EH\.|ExceptionServices\.ExceptionDispatchInfo\.Throw)"),
        (
            SpanKind.RateLimit,
            null,
            @"System\.Threading\.RateLimiting\.|Microsoft\.AspNetCore\.RateLimiting\.\w+\.(?:TryAcquire|CombinedWait)"
        ),
        (SpanKind.RateLimit, null, @"Microsoft\.AspNetCore\.ConcurrencyLimiter\.\w+Policy\."),
        (SpanKind.Network, Details.Dns, @"System\.Net\.(?:Dns|NameResolutionPal)\."),
        (SpanKind.OutgoingCall, Details.Redis, @"(?:StackExchange\.Redis|Microsoft\.Extensions\.Caching\.StackExchangeRedis|RESPite)\."),
        (SpanKind.OutgoingCall, Details.Directory, @"(?:System\.DirectoryServices|Novell\.Directory\.Ldap|LdapForNet)\."),
        (SpanKind.OutgoingCall, Details.Mail, @"(?:System\.Net\.Mail|MailKit)\."),
        (
            SpanKind.Network,
            Details.Tls,
            $@"{Http}ConnectHelper\.EstablishSsl|System\.Net\.Security\.SslStream\.(?:Force|Process)Authenticat"
        ),
        (SpanKind.Network, Details.Connecting, $@"{Http}HttpConnectionPool\.(?:Connect|CreateHttp|InjectNew|AddHttp)"),
        (SpanKind.Network, Details.Connecting, @"Npgsql\.(?:Internal\.NpgsqlConnector\.(?:Open|RawOpen|Connect)|\w+\.OpenNewConnector)"),
        (
            SpanKind.Network,
            Details.Connecting,
            @"MySqlConnector\.Core\.(?:ServerSession\.(?:Connect|OpenTcp)|ConnectionPool\.ConnectSession)"
        ),
        (
            SpanKind.Network,
            Details.Connecting,
            @"(?:Microsoft|System)\.Data\.SqlClient\.[\w.]*(?:\.TdsParser\.Connect|\.LoginNoFailover|\.OpenLoginEnlist)"
        ),
        // Opening a connection, with no sign that a new one is being made.
        (
            SpanKind.ConnectionWait,
            Details.Database,
            @"[\w.]*\.(?:Relational|Npgsql|Sql|MySql|Oracle)Connection\.Open|Npgsql\.PoolingDataSource\.Get"
        ),
        (
            SpanKind.ConnectionWait,
            Details.Http,
            $@"{Http}HttpConnectionWaiter\.|System\.Threading\.Tasks\.TaskCompletionSourceWithCancellation\."
        ),
    ];

    private static readonly LibraryWork[] All =
    [
        .. Rows.Select((row, rank) => new LibraryWork(rank, row.Kind, row.Detail, new($"^(?:{row.Frames})"))),
    ];

    /// <summary>Its computing counts too, and not only its waiting.</summary>
    public bool Computes => Kind is SpanKind.Logging or SpanKind.Throwing;

    /// <param name="frame">As <c>Namespace.Type.Method</c>.</param>
    public static LibraryWork? Of(string frame) => Array.Find(All, work => work.Frames.IsMatch(frame));
}
