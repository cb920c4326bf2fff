using TokenSigningBench.Core.Diagnostics.Model;
using static TokenSigningBench.Core.Diagnostics.Model.SpanKind;
using static TokenSigningBench.Core.Diagnostics.Reading.Logs.KnownException;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>The time-outs and connection failures that name a cause. The first that matches counts.</summary>
internal static class KnownWaits
{
    private const string NoConnection = "that no connection of the database's pool became free in time";
    private const string SlowStatement = "that a statement ran past its time-out";
    private const string NoDatabase = "that the database could not be reached";
    private const string StatementFix =
        "Find that statement in the database's own log. If it is quick by itself, look for the transaction that blocks it. Otherwise read its plan, and index the columns that it filters on.";

    public static IReadOnlyList<KnownException> All { get; } =
    [
        Wait(
            SpanKind.Lock,
            null,
            @"Failed to obtain cache lock(.*?\.(?<place>Caching\w+(Store|Service)))?",
            "that a request gave up waiting for another to fill IdentityServer's cache",
            "That other request is slow in the client store or resource store that the stack names. Find its query, or run tsb diagnose --pid ID."
        ),
        // StackExchange.Redis: https://stackexchange.github.io/StackExchange.Redis/Timeouts
        Wait(
            Starved,
            null,
            @"(RedisTimeoutException|Timeout (performing|awaiting))(.*?\((?<ms>\d+) ?ms\)|.*? (?<ms>\d+)ms elapsed)?.*?WORKER: \(Busy=(?<busy>\d+),Free=\d+,Min=(?<min>\d+)",
            "a Redis time-out with more busy worker threads than the pool's minimum, so Redis is the victim of a starved thread pool"
        ),
        Wait(
            OutgoingCall,
            Details.Redis,
            @"(RedisTimeoutException|Timeout (performing|awaiting))(.*?\((?<ms>\d+) ?ms\)|.*? (?<ms>\d+)ms elapsed)?",
            "that Redis did not answer in time"
        ),
        Wait(
            OutgoingCall,
            Details.Redis,
            @"RedisConnectionException(.*?\((?<ms>\d+) ?ms\))?|connect to the redis server",
            "that Redis could not be reached"
        ),
        // Pools: SqlClient, Npgsql, MySqlConnector, and Keycloak's Agroal.
        Wait(
            ConnectionWait,
            Details.Database,
            @"prior to obtaining a connection from the pool|All pooled connections (are|were) in use",
            NoConnection
        ),
        Wait(
            ConnectionWait,
            Details.Database,
            @"connection pool has been exhausted(.*?currently (?<size>\d+)\).*?currently (?<s>\d+) seconds)?",
            NoConnection
        ),
        Wait(
            ConnectionWait,
            Details.Database,
            @"[Aa]cquisition timeout|Connection is not available, request timed out after (?<ms>\d+)ms",
            NoConnection
        ),
        Wait(
            OutgoingCall,
            Details.Database,
            @"too many clients already|Too many connections|remaining connection slots are reserved",
            "that the database has no room for another connection",
            "All the nodes' pools together are larger than the database allows. Make the pools smaller, raise its max_connections, or put a pooler between."
        ),
        Wait(
            Query,
            null,
            @"[Dd]eadlock (detected|found)|was deadlocked on|Lock wait timeout exceeded|Lock request time out|due to lock timeout|database is locked",
            "that a statement waited for another transaction's lock",
            "Find the transaction that holds the lock, shorten it, and let all code change rows in the same order."
        ),
        Wait(
            Network,
            Details.Dns,
            @"(No such host is known|Name or service not known|Temporary failure in name resolution|Name does not resolve)(\.? \((?<place>[a-z][\w.-]+):\d+\))?|nodename nor servname|UnknownHostException|SocketException \((11001|11002|00000001, 11|0xFFFDFFFF)",
            "that a name could not be looked up"
        ),
        Wait(
            Network,
            Details.Database,
            @"A network-related or instance-specific error|Connection Timeout Expired|during the pre-login handshake|(NpgsqlException|PSQLException).{0,30}(Failed to connect|Connection to \S+ refused|The connection attempt failed)|Timeout during connection attempt|Unable to connect to any of the specified MySQL hosts|Connect Timeout expired|NpgsqlConnector\.(Connect|RawOpen|Authenticate)",
            NoDatabase
        ),
        Wait(
            Query,
            null,
            @"(?i:Execution Timeout Expired)|SqlException.{0,30}Timeout expired|Timeout during reading attempt|due to statement timeout|Command Timeout expired|QueryTimeoutException",
            SlowStatement,
            StatementFix
        ),
        Wait(
            OutgoingCall,
            Details.Database,
            @"RetryLimitExceededException|likely due to a transient failure|A transport-level error has occurred|NpgsqlException.{0,30}Exception while (reading|writing)|JDBCConnectionException",
            "that the connection to the database failed"
        ),
        // Keycloak's cluster and its event loop.
        Wait(
            OutgoingCall,
            Details.Cluster,
            @"ISPN000(476|427|299|136)(.*?after (?<s>[\d.]+) seconds)?|infinispan\.[\w.]*TimeoutException",
            "that the cluster is not answering: Infinispan timed out waiting for another node"
        ),
        Wait(
            Standstill,
            null,
            @"has been blocked for (?<ms>\d+) ms|ARJUNA012117",
            "that one of Keycloak's threads was blocked",
            "Take a thread dump while it lasts, with jcmd PID Thread.print: it shows what the thread waits for. Check for long garbage collections and CPU throttling too."
        ),
        Wait(
            OutgoingCall,
            Details.Directory,
            @"LdapException.{0,120}(unavailable|timeout|Connect Error|[Tt]ime limit|Server Down)|The server is not operational|PrincipalServerDownException|naming\.CommunicationException|LDAP response read timed out(, timeout used: ?(?<ms>\d+))?",
            "that the LDAP directory did not answer"
        ),
        Wait(
            OutgoingCall,
            Details.Mail,
            @"SmtpException.{0,20}(timed out|Failure sending mail|Service not available)|SmtpProtocolException|MailConnectException",
            "that the mail server did not answer"
        ),
        Wait(
            Network,
            Details.Tls,
            @"The SSL connection could not be established|SslHandshakeException|SSLHandshakeException",
            "that a TLS handshake with another service failed"
        ),
        Wait(
            OutgoingCall,
            null,
            @"IDX2080[347](.*?'(?<url>https?://[^'\s]+))?",
            "that fetching the login server's discovery document or keys failed",
            "On the host that wrote this, run tsb diagnose with the login server's URL. It shows whether DNS, TLS or the discovery document is slow or wrong from there."
        ),
        Wait(OutgoingCall, null, @"HttpClient\.Timeout of (?<s>[\d.,]+) seconds", "that an HTTP call ran past its time-out"),
        Wait(
            OutgoingCall,
            null,
            @"TimeoutRejectedException|SocketTimeoutException: Read timed out|StatusCode=""DeadlineExceeded""",
            "that a call ran past its time-out"
        ),
        Wait(
            Network,
            Details.Connecting,
            @"(Connection refused|actively refused it|Connection timed out|did not properly respond after|No route to host|Network is unreachable|Cannot assign requested address|Only one usage of each socket|[Cc]onnect timed out|within the configured ConnectTimeout|CanceledException.{0,200}ConnectHelper\.ConnectAsync)(.{0,150}?\((?<place>[a-z][\w.-]+:\d+)\))?",
            "that another service could not be reached"
        ),
    ];

    /// <summary>Any other time-out or broken connection, which counts only if its frames show a client that we know.</summary>
    public static KnownException InKnownClient { get; } =
        Wait(
            OutgoingCall,
            null,
            "(Timeout|Socket|TaskCanceled|OperationCanceled|IO)Exception|timed out|timeout exceeded",
            "that a call timed out or broke off"
        );
}
