using System.Text.RegularExpressions;

namespace TokenSigningBench.Core.Diagnostics.Reading.Stacks;

/// <summary>What a frame of the runtime or of a well-known library shows.</summary>
[Flags]
internal enum Marks
{
    None = 0,
    Blocked = 1,
    Lock = 1 << 1,
    Database = 1 << 2,
    Http = 1 << 3,
    Signing = 1 << 4,
    TokenCreation = 1 << 5,
    GrantStore = 1 << 6,
    KeyLoading = 1 << 7,
    KeyStore = 1 << 8,
    Hash = 1 << 9,
    PasswordCheck = 1 << 10,
    SecretCheck = 1 << 11,

    /// <summary>The frames beyond it only happened to be on the thread: they finished the task that this code awaited.</summary>
    Resumed = 1 << 12,

    /// <summary>The frames beyond it are middleware, which every request passes through.</summary>
    Pipeline = 1 << 13,

    /// <summary>Code that calls the application, as opposed to code that the application calls.</summary>
    Host = 1 << 14,
    Release = 1 << 15,
    Idle = 1 << 16,

    /// <summary>A database library whose statements we hear of.</summary>
    Reporting = 1 << 17,
    SignIn = 1 << 18,

    /// <summary>The client of a cache or of a cloud service.</summary>
    Remote = 1 << 19,
    PasswordGrant = 1 << 20,
    Tls = 1 << 21,

    /// <summary>Our own pool, whose threads hash while the request waits.</summary>
    HashPool = 1 << 22,
}

/// <summary>Recognises work by the frames of frameworks and libraries, never by an application's own names.</summary>
internal static class FrameMarks
{
    private const string Crypto = @"System\.Security\.Cryptography\.";
    private const string Servers = @"(?:IdentityServer4|Duende\.IdentityServer|OpenIddict)\.";

    // EF Core's retries wrap any work of the application's, not only statements.
    private const string NoRetry = "(?!.*ExecutionStrategy)";

    // On a warm server the compiler has inlined thin public methods, so rows also name the workers beneath them.
    private static readonly (Marks Mark, Regex Frame)[] Table =
    [
        Row(
            Marks.Blocked,
            @"System\.Threading\.(?:(?:Monitor|ManualResetEventSlim|WaitHandle|SemaphoreSlim|CountdownEvent)\.Wait|Thread\.(?:Sleep|Join)|Tasks\.Task\.(?:SpinThenBlockingWait|WaitAllBlockingCore))",
            @"System\.Net\.Sockets\.Socket\.(?:Receive|Send|Poll|Connect|Select)$",
            @"System\.(?:IO\.RandomAccess|IO\.Strategies|ConsolePal)\.",
            @"System\.DirectoryServices\.",
            @"System\.Net\.Dns\.",
            @"[\w.]*\.SNI(?:ReadSyncOverAsync|OpenSyncEx)",
            @"System\.Diagnostics\.Process\.WaitForExit$",
            @"Net\.Pkcs11Interop\."
        ),
        Row(
            Marks.Lock,
            @"System\.Threading\.(?:Monitor\.(?:Try|Reliable)?Enter|Lock\.(?:Try)?Enter|SemaphoreSlim\.Wait$|ReaderWriterLockSlim\.(?:Try)?Enter|SpinLock\.)"
        ),
        Row(Marks.Release, @"System\.Threading\.SemaphoreSlim\.Release"),
        Row(Marks.Idle, @"System\.Threading\.LowLevelLifoSemaphore\."),
        Row(
            Marks.Database,
            NoRetry
                + @"(?:Microsoft\.EntityFrameworkCore|Microsoft\.Data|System\.Data\.(?:Common|Entity|SqlClient|SQLite|Odbc)|Npgsql|MySqlConnector|MySql\.Data|Oracle|Dapper|NHibernate|MongoDB\.Driver|SQLitePCL)\."
        ),
        Row(Marks.SignIn, @"Microsoft\.AspNetCore\.Identity\.SignInManager\.(?:Check)?PasswordSignIn"),
        Row(Marks.Remote, @"(?:StackExchange|Microsoft\.Extensions\.Caching|Azure|Amazon|Grpc)\."),
        Row(Marks.Tls, @"System\.Net\.Security\."),
        Row(Marks.Reporting, NoRetry + @"(?:Microsoft\.EntityFrameworkCore|Microsoft\.Data\.SqlClient|Npgsql|MySqlConnector)\."),
        Row(Marks.Http, @"System\.Net\.Http\.Http(?:Client|Connection|Content|MessageInvoker)"),
        Row(
            Marks.Signing,
            Crypto + @"(?:RSA|ECDsa|MLDsa)\w*\.(?:Try)?(?:Sign|Decrypt)",
            @"Interop\.(?:Crypto|BCrypt|NCrypt)\.\w*(?:SignHash|EcDsaSign|RsaDecrypt)",
            @"Microsoft\.IdentityModel\..*(?:AsymmetricSignatureProvider\.Sign|AsymmetricAdapter\.Sign\w*|RsaKeyWrapProvider\.UnwrapKey)$",
            @"Azure\.Security\.KeyVault\.Keys\.Cryptography\.",
            @"Amazon\.KeyManagementService\..*\.Sign",
            @"Google\.Cloud\.Kms\..*\.AsymmetricSign"
        ),
        Row(Marks.Signing, @"Org\.BouncyCastle\..*\.GenerateSignature$"),
        Row(
            Marks.TokenCreation,
            @"Microsoft\.IdentityModel\..*\.(?:CreateToken|CreateEncodedSignature|DecryptToken|DecryptJwtToken)",
            @"System\.IdentityModel\.Tokens\.Jwt\..*\.(?:WriteToken|CreateJwtSecurityToken)",
            Servers + @".*\.(?:CreateSecurityTokenAsync|DefaultTokenCreationService\.)"
        ),
        Row(Marks.GrantStore, Servers + @".*(?:GrantStore|ReferenceTokenStore)\."),
        Row(
            Marks.KeyLoading,
            Crypto
                + @"X509Certificates\.(?:X509CertificateLoader\.|X509Store\.|X509Certificate2?\.(?:\.ctor|CreateFrom)|\w*Pkcs12|\w+Extensions\.Get\w+PrivateKey|X509Certificate2Collection\.Import|CertificateRequest\.)",
            Crypto + @"(?:RSA|ECDsa|AsymmetricAlgorithm)\w*\.(?:Import|FromXmlString|GenerateKey)",
            Crypto + @"(?:PemKeyHelpers\.Import|\w*KeyFormatHelper\.Read\w*Pkcs8)",
            @"Org\.BouncyCastle\.(?:OpenSsl\.PemReader|Pkcs\.Pkcs12Store)\."
        ),
        Row(Marks.KeyStore, Servers + @".*(?:KeyMaterialService|KeyManager)\.", @"Azure\.Security\.KeyVault\.Certificates\."),
        Row(
            Marks.Hash,
            @"[\w.]*\.(?:Rfc2898DeriveBytes|Pbkdf2Implementation|KeyDerivation|FastPbkdf2|(?<!Interop\.(?:BCrypt\.)?)BCrypt\w*|OpenBsdBCrypt|SCrypt|ScryptEncoder|Argon2\w*|Pkcs5S2ParametersGenerator|PasswordBasedKeyDerivationAlgorithm|PasswordHash)\."
        ),
        Row(Marks.PasswordCheck, @"Microsoft\.AspNetCore\.Identity\.(?:PasswordHasher\.|UserManager\.(?:Verify|Check|Update)Password)"),
        Row(Marks.HashPool, @"TokenSigningBench\.Pbkdf2\.(?:Pbkdf2Pool|Identity\.Pooled\w+)\."),
        Row(Marks.PasswordGrant, Servers + ".*ValidateResourceOwnerCredentialRequestAsync"),
        Row(Marks.SecretCheck, Servers + @".*(?:ValidateClientSecret|\.(?:HashedShared)?Secrets?(?:List)?Validator\.)"),
        Row(
            Marks.Resumed,
            @"System\.Runtime\.CompilerServices\..*StateMachineBox",
            @"System\.Threading\.(?:Tasks\.(?:Task\.RunContinuations|AwaitTaskContinuation\.)|ThreadPoolWorkQueue\.Dispatch)"
        ),
        Row(
            Marks.Pipeline,
            @"Microsoft\.AspNetCore\.(?:.*Middleware(?:Impl)?|Mvc\..*Invoker|Server\.Kestrel\..*HttpProtocol)\.",
            Servers + @".*Middleware\."
        ),
        Row(Marks.Host, @"Microsoft\.AspNetCore\.(?!Cryptography)", Servers, @"Microsoft\.Extensions\.DependencyInjection\."),
    ];

    // Whole first parts of assembly names. The entry assembly is the application's, whatever it is called.
    private static readonly HashSet<string> Libraries = new(
        (
            "system microsoft mscorlib netstandard openiddict identityserver4 identitymodel duende azure awssdk google grpc npgsql mysqlconnector mysql "
            + "pomelo microting oracle dapper sqlitepclraw nhibernate mongodb stackexchange newtonsoft serilog nlog log4net opentelemetry polly "
            + "mailkit mimekit novell bouncycastle bcrypt bcrypt-net-next konscious isopoh nsec sodium pkcs11interop automapper mediatr "
            + "fluentvalidation autofac castle restsharp refit flurl quartz hangfire masstransit java javax jakarta jdk sun io org arjuna zaxxer fasterxml unboundid internal interop volo orchardcore respite pipelines ldapfornet prometheus rabbitmq sendgrid twilio sentry datadog newrelic"
        ).Split(' '),
        StringComparer.OrdinalIgnoreCase
    );

    /// <param name="frame">As <c>Namespace.Type.Method</c>.</param>
    public static Marks Of(string frame) =>
        Table.Where(row => row.Frame.IsMatch(frame)).Aggregate(Marks.None, (marks, row) => marks | row.Mark);

    public static bool IsLibrary(string assembly) =>
        Libraries.Contains(assembly.Split('.')[0]) || assembly.StartsWith("TokenSigningBench.Pbkdf2", StringComparison.OrdinalIgnoreCase);

    private static (Marks, Regex) Row(Marks mark, params string[] starts) => (mark, new($"^(?:{string.Join('|', starts)})"));
}
