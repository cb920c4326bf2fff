# What a frame of a runtime or of a well-known library shows. Each pattern matches the start of Namespace.Type.Method.
# On a warm server the compiler has inlined thin public methods, so rows also name the workers beneath them.
# The sources are the libraries' own code, and dumps of Keycloak 26.7.3 on JDK 25.

marks:
  blocked:
    - System\.Threading\.(?:(?:Monitor|ManualResetEventSlim|WaitHandle|SemaphoreSlim|CountdownEvent)\.Wait|Thread\.(?:Sleep|Join))
    - System\.Threading\.Tasks\.Task\.(?:SpinThenBlockingWait|WaitAllBlockingCore)
    - System\.Net\.Sockets\.Socket\.(?:Receive|Send|Poll|Connect|Select)$
    - System\.(?:IO\.RandomAccess|IO\.Strategies|ConsolePal|DirectoryServices|Net\.Dns)\.
    - '[\w.]*\.(?i:SNI)(?:ReadSyncOverAsync|OpenSyncEx)'
    - System\.Diagnostics\.Process\.WaitForExit$
    - Net\.Pkcs11Interop\.
    # Java calls a thread in a socket's read RUNNABLE.
    - jdk\.internal\.misc\.Unsafe\.park|java\.lang\.(?:Object\.wait|Thread\.sleep|VirtualThread\.park)|sun\.nio\.ch\.|java\.net\.
  lock:
    - System\.Threading\.(?:Monitor\.(?:Try|Reliable)?Enter|Lock\.(?:Try)?Enter|SemaphoreSlim\.Wait$|ReaderWriterLockSlim\.(?:Try)?Enter|SpinLock\.)
    - java\.util\.concurrent\.(?:Semaphore\.(?:try)?[aA]cquire|locks\.Reentrant[\w.$]*\.(?:try)?[lL]ock)
  release:
    - System\.Threading\.SemaphoreSlim\.Release
  idle:
    - System\.Threading\.LowLevelLifoSemaphore\.
  # Outside a request, a thread that stands in one of these is waiting for work.
  resting:
    - System\.(?:Threading\.(?:Thread\.(?:Sleep|Join)|WaitHandle\.WaitOne)|Console\.Read|Net\.Sockets\.Socket\.Accept|Collections\.Concurrent\.Blocking)
    - Microsoft\.(?:Extensions\.Hosting\.|AspNetCore\.Builder\.WebApplication\.Run)
    - java\.lang\.(?:Object\.wait|Thread\.(?:sleep|join))|java\.net\.ServerSocket\.accept|java\.io\.FileInputStream\.read|sun\.nio\.ch\.(?:Selector|Net\.accept)
    - java\.util\.concurrent\.(?:\w+Queue\.(?:take|poll)|CountDownLatch\.await|locks\.[\w.$]*ConditionObject\.await)
  database:
    # EF Core's retries wrap any work of the application's, not only statements.
    - (?!.*ExecutionStrategy)(?:Microsoft\.EntityFrameworkCore|Microsoft\.Data|System\.Data\.(?:Common|Entity|SqlClient|SQLite|Odbc))\.
    - (?:Npgsql|MySqlConnector|MySql\.Data|Oracle|Dapper|NHibernate|NPoco|MongoDB\.Driver|SQLitePCL)\.
    - (?:org\.(?:postgresql|mariadb|h2|hibernate)|com\.(?:mysql|microsoft\.sqlserver)|oracle\.jdbc)\.
    # A profiler's or a retry's wrapper, whoever wrote it.
    - '[\w.]*\w(?:Db(?:Command|Connection|Transaction)|DataReader)\.'
  sqlite:
    - (?:Microsoft\.Data\.Sqlite|System\.Data\.SQLite|SQLitePCL)\.
  reporting:
    - (?!.*ExecutionStrategy)(?:Microsoft\.EntityFrameworkCore|Microsoft\.Data\.SqlClient|Npgsql|MySqlConnector)\.
  sign-in:
    - Microsoft\.AspNetCore\.Identity\.SignInManager\.(?:Check)?PasswordSignIn
  remote:
    - (?:StackExchange\.Redis|Microsoft\.Extensions\.Caching|Azure|Amazon|Grpc|org\.apache\.http|java\.net\.http)\.
  tls:
    - System\.Net\.Security\.
  http:
    - System\.Net\.Http\.Http(?:Client|Connection|Content|MessageInvoker)
  signing:
    - System\.Security\.Cryptography\.(?:RSA|ECDsa|MLDsa)\w*\.(?:Try)?(?:Sign|Decrypt)
    - Interop\.(?:Crypto|BCrypt|NCrypt)\.\w*(?:SignHash|EcDsaSign|RsaDecrypt)
    - Microsoft\.IdentityModel\..*(?:AsymmetricSignatureProvider\.Sign|AsymmetricAdapter\.Sign\w*|RsaKeyWrapProvider\.UnwrapKey)$
    - Azure\.Security\.KeyVault\.Keys\.Cryptography\.|Amazon\.KeyManagementService\..*\.Sign|Google\.Cloud\.Kms\..*\.AsymmetricSign
    - Org\.BouncyCastle\..*\.GenerateSignature$|java\.security\.Signature\.sign
  token-creation:
    - Microsoft\.IdentityModel\..*\.(?:CreateToken|CreateEncodedSignature|DecryptToken|DecryptJwtToken)
    - System\.IdentityModel\.Tokens\.Jwt\..*\.(?:WriteToken|CreateJwtSecurityToken)
    - (?:IdentityServer4|Duende\.IdentityServer|OpenIddict)\..*\.(?:CreateSecurityTokenAsync|DefaultTokenCreationService\.)
  grant-store:
    - (?:IdentityServer4|Duende\.IdentityServer|OpenIddict)\..*(?:GrantStore|ReferenceTokenStore)\.
  key-loading:
    - System\.Security\.Cryptography\.X509Certificates\.(?:X509CertificateLoader\.|X509Store\.|X509Certificate2?\.(?:\.ctor|CreateFrom)|\w*Pkcs12)
    - System\.Security\.Cryptography\.X509Certificates\.(?:\w+Extensions\.Get\w+PrivateKey|X509Certificate2Collection\.Import|CertificateRequest\.)
    - System\.Security\.Cryptography\.(?:RSA|ECDsa|AsymmetricAlgorithm)\w*\.(?:Import|FromXmlString|GenerateKey)
    - System\.Security\.Cryptography\.(?:PemKeyHelpers\.Import|\w*KeyFormatHelper\.Read\w*Pkcs8)
    - Org\.BouncyCastle\.(?:OpenSsl\.PemReader|Pkcs\.Pkcs12Store)\.
  key-store:
    - (?:IdentityServer4|Duende\.IdentityServer|OpenIddict)\..*(?:KeyMaterialService|KeyManager)\.|Azure\.Security\.KeyVault\.Certificates\.
  hash:
    - '[\w.]*\.(?:Rfc2898DeriveBytes|Pbkdf2Implementation|KeyDerivation|FastPbkdf2|Pkcs5S2ParametersGenerator|PasswordBasedKeyDerivationAlgorithm)\.'
    # Interop.BCrypt is all of Windows' cryptography, and not the hash of that name.
    - '[\w.]*\.(?:(?<!Interop\.(?:BCrypt\.)?)BCrypt\w*|OpenBsdBCrypt|SCrypt|ScryptEncoder|Argon2\w*|PasswordHash|\w+PasswordHashProvider)\.'
  password-check:
    - Microsoft\.AspNetCore\.Identity\.(?:PasswordHasher\.|UserManager\.(?:Verify|Check|Update)Password)
  hash-pool:
    - TokenSigningBench\.Pbkdf2\.(?:Pbkdf2Pool|Identity\.Pooled\w+)\.
  password-grant:
    - (?:IdentityServer4|Duende\.IdentityServer)\..*ValidateResourceOwnerCredentialRequestAsync
  secret-check:
    - (?:IdentityServer4|Duende\.IdentityServer|OpenIddict)\..*(?:ValidateClientSecret|\.(?:HashedShared)?Secrets?(?:List)?Validator\.)
  resumed:
    - System\.Runtime\.CompilerServices\..*StateMachineBox
    - System\.Threading\.(?:Tasks\.(?:Task\.RunContinuations|AwaitTaskContinuation\.)|ThreadPoolWorkQueue\.Dispatch)
  pipeline:
    - Microsoft\.AspNetCore\.(?:.*Middleware(?:Impl)?|Mvc\..*Invoker|Server\.Kestrel\..*HttpProtocol)\.
    - (?:IdentityServer4|Duende\.IdentityServer|OpenIddict|Umbraco)\..*Middleware\.
    - org\.jboss\.resteasy\.reactive\.server\.handlers\.
  host:
    - Microsoft\.AspNetCore\.(?!Cryptography)|Microsoft\.Extensions\.DependencyInjection\.
    - (?:IdentityServer4|Duende\.IdentityServer|OpenIddict|Umbraco|OrchardCore|Volo)\.
    - org\.keycloak\.(?!quarkus|tracing|connections)

# Work that a frame gives away, whatever else is on the stack. The first counts: a log sink that writes to a database is logging.
work:
  - kind: logging
    frames: Microsoft\.Extensions\.Logging\.(?:Logger|Console\.)|Serilog\.(?:Core|Sinks)\.|NLog\.(?:Logger|Targets\.)|log4net\.|org\.jboss\.logmanager\.
  - kind: logging
    frames: System\.(?:Console\.Write|ConsolePal\.|Diagnostics\.TraceInternal\.)
  - kind: throwing
    frames: System\.Runtime\.(?:EH\.|ExceptionServices\.ExceptionDispatchInfo\.Throw)
  - kind: rate-limit
    frames: System\.Threading\.RateLimiting\.|Microsoft\.AspNetCore\.(?:RateLimiting\.\w+\.(?:TryAcquire|CombinedWait)|ConcurrencyLimiter\.\w+Policy\.)
  - kind: network
    party: dns
    frames: System\.Net\.(?:Dns|NameResolutionPal)\.|java\.net\.InetAddress\.
  - kind: outgoing-call
    party: redis
    frames: (?:StackExchange\.Redis|Microsoft\.Extensions\.Caching\.StackExchangeRedis|RESPite)\.
  - kind: outgoing-call
    party: directory
    frames: (?:System\.DirectoryServices|Novell\.Directory\.Ldap|LdapForNet|com\.sun\.jndi\.ldap)\.
  - kind: outgoing-call
    party: mail
    frames: (?:System\.Net\.Mail|MailKit|jakarta\.mail|org\.eclipse\.angus\.mail)\.
  - kind: outgoing-call
    party: child-process
    frames: System\.Diagnostics\.(?:Process|ProcessWaitState|AsyncStreamReader)\.|java\.lang\.ProcessImpl\.
  - kind: outgoing-call
    party: file
    frames: System\.IO\.(?:File|FileStream|Directory|RandomAccess|Strategies)\.|Microsoft\.Win32\.SafeHandles\.SafeFileHandle\.
  - kind: network
    party: tls
    frames: System\.Net\.(?:Http\.ConnectHelper\.EstablishSsl|Security\.SslStream\.(?:Force|Process)Authenticat)
  - kind: network
    party: connecting
    frames: System\.Net\.Http\.HttpConnectionPool\.(?:Connect|CreateHttp|InjectNew|AddHttp)
  - kind: network
    party: database
    frames: Npgsql\.(?:Internal\.NpgsqlConnector\.(?:Open|RawOpen|Connect)|\w+\.OpenNewConnector)|MySqlConnector\.Core\.(?:ServerSession\.(?:Connect|OpenTcp)|ConnectionPool\.ConnectSession)
  - kind: network
    party: database
    frames: (?:Microsoft|System)\.Data\.[\w.]*\.(?:TdsParser\.Connect|LoginNoFailover|OpenLoginEnlist|\w*ConnectionPool\.CreateObject)
  # Opening a connection, with no sign that a new one is being made.
  - kind: connection-wait
    party: database
    frames: '[\w.]*\.(?:Relational|Npgsql|Sql|MySql|Oracle)Connection\.Open|Npgsql\.PoolingDataSource\.Get|io\.agroal\.pool\.ConnectionPool\.(?:handlerFromSharedCache|waitAvailableHandler)'
  - kind: connection-wait
    party: http
    frames: System\.Net\.Http\.HttpConnectionWaiter\.|System\.Threading\.Tasks\.TaskCompletionSourceWithCancellation\.

# The same for the names of exported spans, in any case, as Zipkin's are in lower case.
spans:
  # .NET 9's networking, Npgsql, MySqlConnector and Quarkus's JDBC.
  - { kind: network, party: dns, frames: 'DNS (?:reverse )?lookup' }
  - { kind: network, party: tls, frames: 'TLS (?:client )?handshake' }
  - { kind: network, party: connecting, frames: 'socket connect|HTTP (?:wait_for_connection|connection_setup)|CONNECT(?: |$)' }
  - { kind: connection-wait, party: database, frames: 'Open$|.*\.getConnection$' }
  # AWS KMS, Google Cloud KMS, Azure Key Vault and HashiCorp Vault.
  - { kind: remote-signer, frames: 'KMS\.Sign\b|.*KeyManagementService[./](?:Asymmetric)?Sign|(?:Cryptography|KeyVault)\w*Client\.Sign' }
  # Keycloak. PBKDF2 has no span of its own, and is what remains of the check.
  - { kind: password-hash, frames: '\w+PasswordHashProvider\.|PasswordCredentialProvider\.isValid' }
  - { kind: outgoing-call, party: directory, frames: 'LDAP(?:Operation|Context)Manager\.' }
  # Duende.
  - { kind: signing, frames: 'DefaultTokenCreationService\.CreateJwt' }

# Whole first parts of the names of assemblies and packages. The entry assembly is the application's, whatever it is called.
libraries: >-
  system microsoft mscorlib netstandard openiddict identityserver4 identitymodel duende azure awssdk google grpc npgsql
  mysqlconnector mysql pomelo microting oracle dapper sqlitepclraw nhibernate mongodb stackexchange newtonsoft serilog nlog
  log4net opentelemetry polly mailkit mimekit novell bouncycastle bcrypt bcrypt-net-next konscious isopoh nsec sodium
  pkcs11interop automapper mediatr fluentvalidation autofac castle restsharp refit flurl quartz hangfire masstransit java javax
  jakarta jdk sun io org arjuna zaxxer fasterxml unboundid internal interop volo orchardcore respite pipelines ldapfornet
  prometheus rabbitmq sendgrid twilio sentry datadog newrelic umbraco npoco miniprofiler lucene examine
