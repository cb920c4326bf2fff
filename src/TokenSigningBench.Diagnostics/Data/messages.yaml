# The messages that we know. docs/messages.md is generated from this file, and a test runs every sample.
#
# An entry fits a message that has one of its "signs" anywhere, inner exceptions and frames included, and that also matches its
# "pattern" if it has one. The first that fits counts, so the particular stands before the general.
#   ends      what it says of its request, whatever the status: failed or refused
#   role      routine, if a healthy server logs it too; vague, if another message usually has the reason
#   at        it means this only in a request to that step
#   status    a reply with this status means the same, with no message
#   finding   it is a fault of a key, and is reported as a finding too
#   party     with the id, it chooses the row of causes.yaml that has the fix, where there is none here
# A pattern's groups "ms" and "s" are the time waited, "size" is a pool's, "host" and "url" say where, and "more" must exceed "less".

# Keys and certificates

- id: development-certificate
  signs: [AddDevelopmentSigningCertificate, AddDevelopmentEncryptionCertificate]
  pattern: 'Exception.*AddDevelopment'
  finding: true
  meaning: >-
    The server uses OpenIddict's development certificates, which need a user's certificate store that a server seldom
    has.
  fix: >-
    Make real ones with tsb certs new, one for signing and one for encryption, and register them with
    AddSigningCertificate and AddEncryptionCertificate.
  source: OpenIddict's and .NET's exceptions
  sample: "CryptographicException: Access is denied.\n   at OpenIddictServerBuilder.AddDevelopmentSigningCertificate()"

- id: certificate-expired
  signs: [at least one of the registered certificates must be valid]
  finding: true
  meaning: >-
    OpenIddict does not start, because every signing certificate, or every encryption certificate, has expired or is not
    yet valid.
  fix: Make a new one with tsb certs rotate --server openiddict, and register it beside the old one.
  source: OpenIddict's and .NET's exceptions
  sample: 'When using X.509 signing credentials, at least one of the registered certificates must be valid.'

- id: signing-key-unprotect-failed
  signs:
    - Error unprotecting key with kid
    - Error unprotecting the IdentityServer signing key
    - DataProtectionKeyProtector.Unprotect
  finding: true
  meaning: >-
    The server cannot decrypt a stored signing key: the data protection key ring that encrypted it is lost, or is not
    shared by every node.
  fix: >-
    Keep the key ring in lasting, shared storage (AddDataProtection().PersistKeysTo…), with the same SetApplicationName
    on every node, and restore the old ring if you can. Delete the stored key only if you cannot: the tokens that it
    signed no longer validate.
  source: Duende's KeyManager.cs
  sample: Error unprotecting the IdentityServer signing key with kid A1.

- id: key-ring-not-shared
  signs: [was not found in the key ring, The antiforgery token could not be decrypted]
  finding: true
  meaning: A cookie or a token was protected with a data protection key that this node does not have.
  fix: >-
    Keep the key ring in lasting, shared storage (AddDataProtection().PersistKeysTo…), with the same SetApplicationName
    on every node, and restore the old ring if you can.
  source: ASP.NET Core's data protection
  sample: 'CryptographicException: The key {1f} was not found in the key ring.'

- id: private-key-inaccessible
  signs: [Keyset does not exist, CryptographicException]
  pattern: 'Keyset does not exist|CryptographicException.{0,300}(Access (is )?denied|cannot find the file specified)'
  finding: true
  meaning: The process cannot read a private key, or cannot write the key file that loading a PFX makes on Windows.
  fix: >-
    For a certificate in the store, let the server's account read its key (certlm.msc, All Tasks, Manage Private Keys).
    For a PFX, check its path, and load it once at start-up with X509KeyStorageFlags.EphemeralKeySet and MachineKeySet,
    or turn on Load User Profile in IIS.
  source: OpenIddict's and .NET's exceptions
  sample: 'WindowsCryptographicException: Keyset does not exist'

- id: private-key-inaccessible
  signs: ['BIO routines:']
  pattern: 'BIO routines:[^\n]*(system lib|no such file)'
  finding: true
  meaning: The process cannot open the file of a key or a certificate.
  fix: >-
    Check that the file is at that path on the server or in its container, and that the server's user may read it.
  source: OpenIddict's and .NET's exceptions
  sample: 'OpenSslCryptographicException: error:10080002:BIO routines::system lib'

- id: private-key-inaccessible
  signs: [Invalid provider type specified]
  finding: true
  meaning: The private key is stored with CNG, and the code that reads it knows only the older CryptoAPI.
  fix: Read it with GetRSAPrivateKey() in place of PrivateKey, and update the library that signs.
  source: OpenIddict's and .NET's exceptions
  sample: 'CryptographicException: Invalid provider type specified.'

- id: key-password-wrong
  signs: [mac verify failure, cannot be read with the provided password, specified network password is not correct]
  finding: true
  meaning: A PFX cannot be opened with the password that the server has.
  fix: >-
    Run tsb diagnose on that file with the same password. If it opens, check how the server gets the password, and
    whether its Windows can read a PFX that uses AES.
  source: OpenIddict's and .NET's exceptions
  sample: 'CryptographicException: The certificate data cannot be read with the provided password'

- id: signing-key-disposed
  signs: [ObjectDisposedException]
  pattern: 'ObjectDisposedException.{0,600}(RSA|ECDsa)(\b|[A-Z][a-z]|BCrypt)'
  finding: true
  meaning: >-
    A key was used after it was disposed. Microsoft.IdentityModel caches its signature providers, and one can outlive
    its key.
  fix: >-
    Make the key once, keep it for the life of the process, and take it out of its using statement. If it must be
    short-lived, give its SecurityKey a CryptoProviderFactory with CacheSignatureProviders = false.
  source: OpenIddict's and .NET's exceptions
  sample: 'System.ObjectDisposedException: Cannot access a disposed object. Object name: ''RSACng''.'

- id: no-signing-key
  signs:
    - No signing credential
    - At least one asymmetric signing key must be registered
    - At least one encryption key must be registered
  meaning: The server has no key for that purpose or that algorithm.
  fix: Make one with tsb certs new, and register it with the lines that it prints.
  source: IdentityServer's DefaultTokenCreationService; OpenIddictResources.resx
  sample: 'System.InvalidOperationException: No signing credential is configured. Can''t create JWT token'

# Validating a token

- id: algorithm-key-mismatch
  signs: [IDX10634]
  finding: true
  meaning: 'IDX10634: the algorithm is not supported with that key.'
  fix: >-
    Use RS256 or PS256 with an RSA key, and ES256 with a P-256 key in an ECDsaSecurityKey. If they do match, check the
    algorithm's spelling.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10634: Unable to create the SignatureProvider.'

- id: weak-signing-key
  signs: [IDX10630]
  finding: true
  meaning: 'IDX10630: the signing key is smaller than the library allows, which for RSA is 2,048 bits.'
  fix: Make a new key with tsb certs new. Do not lower the library's minimum.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10630: The key is too small.'

- id: weak-signing-key
  signs: [IDX10720, IDX10653]
  finding: true
  meaning: The shared secret is shorter than its algorithm allows, which for HS256 is 256 bits.
  fix: Use a random secret of at least that length.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10720: Unable to create KeyedHashAlgorithm for algorithm ''HS256''.'

- id: token-not-decrypted
  signs: [IDX10603, IDX10609]
  meaning: None of the validator's keys decrypts the token.
  fix: >-
    Give every node and API the same encryption key, and keep an old one until its tokens expire. An API with no such
    key needs DisableAccessTokenEncryption on an OpenIddict server.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10603: Decryption failed. Keys tried: ''a''.'

- id: unknown-kid
  signs: [IDX10501, 'The token''s kid is:', ID2090, signing key associated to the specified token was not found]
  finding: true
  meaning: The token's kid matches none of the validator's keys.
  fix: >-
    If the key was just changed, the validator's copy of the JWKS is old: publish a key before it signs, and until its
    tokens expire. Otherwise look for nodes that each make their own key, or a validator whose authority is another
    server.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10503: Signature validation failed. The token''s kid is: ''a'', but did not match any keys.'

- id: signature-not-verified
  signs: [IDX10511]
  finding: true
  meaning: 'IDX10511: the validator has a key with the token''s kid, and that key does not verify it.'
  fix: >-
    Look for two keys with one kid, as when each node or each start makes its own, or for a token that was changed or is
    meant for another API.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10511: Signature validation failed. Keys tried: ''a''.'

- id: signature-not-verified
  signs: [IDX10503, IDX10517, 'error="invalid_signature', error=invalid_signature]
  finding: true
  meaning: >-
    None of the keys that were tried verified a token. It was signed with another key, or changed on its way.
  fix: >-
    Run tsb diagnose on the token and the issuer's JWKS together. If the key is missing, look for nodes that each make
    their own key, a key that is made anew at each start, or a validator whose authority is another server.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10503: Signature validation failed. Keys tried: ''a''.'

- id: no-validation-keys
  signs: [IDX10500]
  finding: true
  meaning: 'IDX10500: the validator has no keys at all.'
  fix: >-
    Set its Authority or IssuerSigningKey, check that it can fetch the discovery document, and give all
    Microsoft.IdentityModel packages one version.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10500: Signature validation failed. No security keys were provided.'

- id: clock-skew
  signs: [IDX10222, Token is not active, Token was issued in the future]
  meaning: A token is not yet valid, so the clocks of the machine that issued it and the one that checks it differ.
  fix: Set both machines' clocks by NTP. Do not raise ClockSkew to hide it.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10222: Lifetime validation failed. The token is not yet valid.'

- id: clock-skew
  signs: [IDX10223]
  pattern: 'OpenIdConnectHandler|remote login|RemoteAuthentication'
  meaning: A token had expired as soon as it was issued, so two clocks differ or its lifetime is too short.
  fix: Set both machines' clocks by NTP, and check the client's token lifetime.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: "IDX10223: Lifetime validation failed. The token is expired.\n   at Microsoft.AspNetCore.Authentication.OpenIdConnect.OpenIdConnectHandler.HandleRemoteAuthenticateAsync()"

- id: token-expired
  signs: [IDX10223, ID2019]
  role: routine
  meaning: A token has expired, which is ordinary at an API.
  fix: >-
    If it was issued only a moment before, compare the two machines' clocks. Otherwise let the client refresh it in
    time.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10223: Lifetime validation failed. The token is expired.'

- id: wrong-issuer
  signs:
    - IDX10205
    - IDX10204
    - ID2088
    - The issuer associated to the specified token is not valid
    - 'doesn''t match the issuer'
    - Invalid token issuer
    - Issuer name does not match
    - invalid_issuer
  meaning: >-
    A token's issuer is not the one that the validator expects. The issuer often depends on how the server is reached.
  fix: >-
    Compare the token's iss with the validator's authority, letter by letter. Behind a proxy, forward the scheme and the
    host: UseForwardedHeaders with the proxy among KnownProxies, or Keycloak's --proxy-headers and --hostname. Or fix
    the issuer, with IssuerUri or SetIssuer.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10205: Issuer validation failed. Issuer: ''http://a''.'

- id: wrong-audience
  signs: [IDX10214, IDX10206, IDX10208, ID2093, ID2094]
  meaning: The token is not meant for this audience.
  fix: >-
    Let the client ask for this API's scope, and let the server put the API's name in aud: an ApiResource, SetResources
    or an audience mapper. Check the validator's Audience.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX10214: Audience validation failed.'

- id: malformed-token
  signs: [IDX14100, IDX12741, IDX12709, IDX14102]
  meaning: What was sent as a token is not a JWT.
  fix: >-
    Check that the client sends the access token, whole and with no quotes. A reference token needs introspection. Give
    all Microsoft.IdentityModel packages one version.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX14100: JWT is not well formed, there are no dots (.).'

- id: metadata-needs-https
  signs: [IDX20108, must use HTTPS unless disabled for development]
  meaning: The client refuses a login server's address that is plain HTTP.
  fix: >-
    Use the https address. If discovery itself lists http addresses: Behind a proxy, forward the scheme and the host:
    UseForwardedHeaders with the proxy among KnownProxies, or Keycloak's --proxy-headers and --hostname.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX20108: The address specified ''http://a'' is not valid as per HTTPS scheme.'

# An application's return from its login server

- id: correlation-cookie-lost
  signs: [Correlation failed, '.AspNetCore.Correlation.', ID2129]
  pattern: 'Correlation failed|ID2129|cookie not found|did not match the expected'
  ends: failed
  meaning: The cookie that was set before the redirect to the login server did not come back.
  fix: >-
    Check the usual reasons: its SameSite and Secure attributes, plain HTTP behind a proxy that does not forward the
    scheme, a return to another host name, or a wait of over 15 minutes.
  source: ASP.NET Core's RemoteAuthenticationHandler and OpenIdConnectHandler; IdentityModel
  sample: 'System.Exception: Correlation failed.'

- id: nonce-cookie-lost
  signs: [IDX21323, IDX21320, IDX21321, IDX21324]
  ends: failed
  meaning: The nonce cookie that was set before the redirect did not come back, or has expired.
  fix: >-
    Check the usual reasons: its SameSite and Secure attributes, plain HTTP behind a proxy that does not forward the
    scheme, a return to another host name, or a wait of over 15 minutes.
  source: ASP.NET Core's RemoteAuthenticationHandler and OpenIdConnectHandler; IdentityModel
  sample: 'IDX21323: RequireNonce is ''True''. OpenIdConnectProtocolValidationContext.Nonce was null.'

- id: state-not-read
  signs:
    - Unable to unprotect the message.State
    - message.State is null or empty
    - The oauth state was missing or invalid
    - IDX21329
  ends: failed
  meaning: The application cannot read the state that came back.
  fix: >-
    Give every node the same data protection keys, and each provider a CallbackPath of its own. A bookmarked or reloaded
    callback does this too.
  source: ASP.NET Core's RemoteAuthenticationHandler and OpenIdConnectHandler; IdentityModel
  sample: 'System.Exception: Unable to unprotect the message.State.'

- id: no-authentication-scheme
  signs:
    - No authentication handler is registered
    - No sign-in authentication handler
    - No authenticationScheme was specified
  meaning: The code names an authentication scheme that is not registered, or there is no default.
  fix: Register the scheme, and set DefaultScheme and DefaultChallengeScheme in AddAuthentication.
  source: ASP.NET Core's AuthenticationService
  sample: 'System.InvalidOperationException: No authentication handler is registered for the scheme ''oidc''.'

- id: sub-claim-missing
  signs: [sub claim is missing, The specified principal was rejected because the mandatory subject claim]
  meaning: The signed-in user has no sub claim, which the login server needs.
  fix: >-
    Add it when you sign the user in. With ASP.NET Core Identity, call AddAspNetIdentity or set UserIdClaimType to sub.
  source: IdentityServer4's PrincipalExtensions; OpenIddictResources.resx
  sample: 'System.InvalidOperationException: sub claim is missing'

- id: login-loop
  signs: ['Showing login: User is not authenticated']
  at: callback
  ends: failed
  role: routine
  meaning: The callback finds nobody signed in, just after a sign-in, so the login goes round in a loop.
  source: IdentityServer's AuthorizeInteractionResponseGenerator
  sample: 'Showing login: User is not authenticated'

- id: login-loop
  signs: [That is a redirect loop]
  meaning: The server sends the browser round in a circle.
  source: tsb's own login
  sample: The server redirected more than 10 times. That is a redirect loop.

# Forms

- id: antiforgery
  signs: [The required antiforgery cookie]
  ends: failed
  meaning: The antiforgery check refused the form, because its cookie did not come back.
  fix: >-
    Check that the cookie's Secure and SameSite attributes fit how the page is reached, such as HTTP behind a proxy or
    in a frame, and that no cache serves the form without its cookie.
  source: ASP.NET Core's antiforgery
  sample: 'The required antiforgery cookie "a" is not present.'

- id: antiforgery
  signs: [antiforgery token was meant for, antiforgery cookie token and request token do not match]
  ends: failed
  meaning: The antiforgery check refused a stale form, which was made for a different user or cookie.
  fix: >-
    This follows a sign-in in another tab, or the Back button. Do not let a cache keep the form, and send people who are
    signed in already past it.
  source: ASP.NET Core's antiforgery
  sample: The provided antiforgery token was meant for a different claims-based user than the current user.

- id: antiforgery
  signs:
    - The required antiforgery form field
    - The required antiforgery header
    - The required antiforgery request token
    - A valid antiforgery token was not provided
  ends: failed
  meaning: The antiforgery check refused the request, because it has no verification token.
  fix: Put the token in the form or in the script's header, and check that no proxy or cache drops that header.
  source: ASP.NET Core's antiforgery
  sample: 'The required antiforgery form field "a" is not present.'

- id: headers-too-large
  signs:
    - upstream sent too big header
    - Request headers too long
    - client sent too long header line
    - Request Header Or Cookie Too Large
    - Request line too long
    - Header section too large
  status: 431
  ends: failed
  meaning: The headers, mostly cookies, are too large for the proxy or the server.
  fix: >-
    Shrink the cookies: keep fewer claims and no tokens in them, or use a ticket store. Or raise the limit:
    proxy_buffer_size and large_client_header_buffers in nginx, or MaxRequestHeadersTotalSize in Kestrel.
  source: nginx's and Kestrel's errors
  sample: upstream sent too big header while reading response header from upstream

- id: rate-limit
  signs: [Rate limits exceeded, 'limiting requests, excess', 'has been blocked, quota']
  status: 429
  meaning: A rate limiter turned the requests away.
  fix: >-
    {ours} Look at the limit and at what it counts by. Behind a proxy, all users have one address unless the forwarded
    headers are used.
  source: ASP.NET Core's rate limiting, nginx and AspNetCoreRateLimit
  sample: 'limiting requests, excess: 5.300 by zone'

# The database

- id: lock-contention
  signs: [Failed to obtain cache lock]
  meaning: A request gave up waiting for another to fill IdentityServer's cache.
  fix: >-
    That other request is slow in the client store or resource store that the stack names. Find its query, or run tsb
    diagnose --pid ID.
  source: Duende's DefaultCache.cs
  sample: 'System.Exception: Failed to obtain cache lock for: ''a'''

- id: database-schema
  signs:
    - Invalid object name
    - Invalid column name
    - '42P01'
    - '42703'
    - no such table
    - no such column
    - has no column named
    - Unknown column
    - ORA-00942
    - 'doesn''t exist'
    - does not exist
  pattern: 'Invalid (object|column) name|42P01|42703|no such (table|column)|no column named|Unknown column|ORA-00942|(Table|relation|column) \S+ does(n''t| not) exist'
  meaning: The database lacks a table or a column that the code expects.
  fix: >-
    Apply the migrations, as with dotnet ef database update, and check that the connection string names the right
    database and schema.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'SqlException (0x80131904): Invalid object name ''PersistedGrants''.'

- id: database-login
  signs:
    - '28P01'
    - '28000:'
    - '3D000'
    - password authentication failed
    - no pg_hba.conf entry
    - Login failed for user
    - Cannot open database
    - Access denied for user
    - Unknown database
    - ORA-01017
  pattern: 'Sql|SQL|Postgres|Oracle|FATAL'
  meaning: The database is reached, and refuses the server's account, its password or the database's name.
  fix: >-
    Check the user, the password and the database in the connection string that this node really has, and that the
    account may connect from there.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'Npgsql.PostgresException: 28P01: password authentication failed for user "app"'

- id: database-permission
  signs:
    - '42501'
    - permission denied for
    - permission was denied on the object
    - command denied to user
    - readonly database
    - in a read-only transaction
    - database is read-only
    - unable to open database file
  pattern: 'Sql|SQL|Postgres'
  meaning: The server may not do that in the database, or the database is read-only.
  fix: >-
    Grant the server's account that right. After a failover, check that it connects to the primary. For SQLite, check
    who may write the file and its folder.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'Npgsql.PostgresException: 42501: permission denied for table users'

- id: database-conflict
  signs:
    - OptimisticLockException
    - DbUpdateConcurrencyException
    - StaleStateException
    - StaleObjectStateException
    - could not serialize access
    - ConcurrencyException
  meaning: Two requests changed one row at the same time, and the second was refused.
  fix: >-
    Look for one user logging in several times at once, as a test or a retry does. A rehash at each login, or a count of
    failures, writes that user's row. Retry the request, or remove that write.
  source: Hibernate's, EF Core's and OpenIddict's exceptions
  sample: 'jakarta.persistence.OptimisticLockException: Row was updated or deleted by another transaction'

- id: database-constraint
  signs:
    - duplicate key
    - Duplicate entry
    - UNIQUE constraint failed
    - would be truncated
    - value too long for type
    - Data too long for column
    - violates foreign key
    - violates not-null
    - Cannot insert the value NULL
    - ModelDuplicateException
  meaning: The database refused a write that breaks one of its constraints.
  fix: >-
    Read the constraint's name in the evidence. Widen a column that is too short, and for a duplicate look for two
    requests that create the same user or grant.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'Npgsql.PostgresException: 23505: duplicate key value violates unique constraint'

- id: disk-full
  signs:
    - No space left on device
    - not enough space on the disk
    - database or disk is full
    - '53100'
    - transaction log for database
    - has reached its size quota
  pattern: 'space|full|quota'
  meaning: A disk, a database or its log is full.
  fix: Free or add space. Then prune what grew, such as expired grants, tokens and events.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'System.IO.IOException: No space left on device'

- id: database-throttled
  signs:
    - 'Error Number:40613'
    - 'Error Number:10928'
    - 'Error Number:10929'
    - 'Error Number:40501'
    - is not currently available
    - The service is currently busy
    - 'Resource ID :'
  pattern: 'Sql'
  meaning: Azure SQL is paused, failing over or at its resource limit.
  fix: Turn on EnableRetryOnFailure. If it recurs, turn off auto-pause or raise the database's tier.
  source: SqlClient's SqlConfigurableRetryFactory.cs
  sample: 'SqlException: Database ''a'' on server ''b'' is not currently available. Error Number:40613'

- id: connection-pool
  signs:
    - prior to obtaining a connection from the pool
    - All pooled connections
    - connection pool has been exhausted
    - cquisition timeout
    - 'Connection is not available, request timed out'
  pattern: 'currently (?<size>\d+)\).*?currently (?<s>\d+) seconds|timed out after (?<ms>\d+)ms|$'
  meaning: No connection of the database's pool became free in time.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'NpgsqlException: The connection pool has been exhausted, either raise ''Max Pool Size'' (currently 20) or ''Timeout'' (currently 15 seconds)'

- id: outgoing-call
  signs: [too many clients already, Too many connections, remaining connection slots are reserved]
  party: database
  meaning: The database has no room for another connection.
  fix: >-
    All the nodes' pools together are larger than the database allows. Make the pools smaller, raise its
    max_connections, or put a pooler between.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'Npgsql.PostgresException: 53300: sorry, too many clients already'

- id: slow-query
  signs:
    - eadlock detected
    - Deadlock found
    - was deadlocked on
    - Lock wait timeout exceeded
    - Lock request time out
    - due to lock timeout
    - database is locked
    - database table is locked
  meaning: A statement waited for another transaction's lock.
  fix: Find the transaction that holds the lock, shorten it, and let all code change rows in the same order.
  source: The error codes of SQL Server, PostgreSQL, MySQL and SQLite, and their drivers' messages
  sample: 'Npgsql.PostgresException: 40P01: deadlock detected'

- id: certificate-rejected
  signs:
    - The remote certificate
    - certificate chain was issued by an authority that is not trusted
    - PKIX path
    - performing SSL handshake
    - certificate verify failed
    - No subject alternative
  meaning: The other side was reached, and its TLS certificate was rejected.
  fix: >-
    Add its authority to this machine's or container's trusted roots, and check the certificate's names and dates. Do
    not turn the check off.
  source: '.NET''s SslStream, SqlClient, Npgsql and Java''s TLS'
  sample: 'AuthenticationException: The remote certificate is invalid because of errors in the certificate chain: UntrustedRoot'

# Other services

- id: thread-starvation
  signs: [RedisTimeoutException, Timeout performing, Timeout awaiting]
  pattern: '^(?=.*(\bin: [1-9]|inbound=[1-9]|QueuedItems=[1-9]))(.*?\((?<ms>\d+) ?ms\)|.*? (?<ms>\d+)ms elapsed)?.*?WORKER: \(Busy=(?<more>\d+),Free=\d+,Min=(?<less>\d+)'
  meaning: >-
    Redis had answered, or work was queued, while more threads were busy than the pool's minimum. Redis is the victim of
    a starved thread pool.
  source: StackExchange.Redis, docs/SyncOverAsync.md
  sample: 'Timeout performing GET (5000ms), in: 29980, WORKER: (Busy=70,Free=32000,Min=4,Max=32767)'

- id: outgoing-call
  signs: [RedisTimeoutException, Timeout performing, Timeout awaiting]
  pattern: '^(.*?\((?<ms>\d+) ?ms\)|.*? (?<ms>\d+)ms elapsed)?'
  party: redis
  meaning: Redis did not answer in time.
  source: Their clients' exceptions
  sample: 'Timeout performing GET (5000ms), in: 0, WORKER: (Busy=70,Free=32000,Min=4,Max=32767)'

- id: outgoing-call
  signs: [RedisConnectionException, connect to the redis server]
  pattern: '^(.*?\((?<ms>\d+) ?ms\)|.*? (?<ms>\d+)ms elapsed)?'
  party: redis
  meaning: Redis could not be reached.
  source: Their clients' exceptions
  sample: 'RedisConnectionException: It was not possible to connect to the redis server(s).'

- id: mail-not-sent
  signs: [email_send_failed, org.keycloak.email.EmailException]
  ends: failed
  meaning: Keycloak could not send a mail that the login needs.
  fix: Set and test the SMTP server and its sender in Realm settings > Email, or turn off Verify email.
  source: Seen on Keycloak 26.7.3
  sample: 'type="SEND_VERIFY_EMAIL_ERROR", error="email_send_failed"'

- id: directory-login
  signs: ['LDAP: error code 49', The supplied credential is invalid]
  role: routine
  meaning: The LDAP directory refuses the account that binds to it.
  fix: If every login fails, check the bind account's name and password, and whether it has expired or is locked.
  source: Their clients' exceptions
  sample: 'javax.naming.AuthenticationException: [LDAP: error code 49 - Invalid Credentials]'

- id: outgoing-call
  signs:
    - LdapException
    - The server is not operational
    - PrincipalServerDownException
    - naming.CommunicationException
    - LDAP response read timed out
    - LDAP server is unavailable
    - LDAP connection has been closed
  pattern: 'timeout used: ?(?<ms>\d+)|unavailable|timeout|timed out|Connect Error|[Tt]ime limit|Server ?Down|not operational|Communication|closed'
  party: directory
  ends: failed
  meaning: The LDAP directory did not answer.
  source: Their clients' exceptions
  sample: 'org.keycloak.storage.StorageUnavailableException: LDAP server is unavailable for provider [ldap]'

- id: outgoing-call
  signs: [System.Net.Mail., MailKit., MailConnectException]
  pattern: 'timed out|timeout|Failure sending mail|Service not available|(Socket|IO|SmtpProtocol|MailConnect)Exception'
  party: mail
  meaning: The mail server did not answer.
  source: Their clients' exceptions
  sample: 'System.Net.Mail.SmtpException: Failure sending mail.'

- id: network
  signs:
    - No such host is known
    - Name or service not known
    - Temporary failure in name resolution
    - Name does not resolve
    - nodename nor servname
    - UnknownHostException
    - SocketException (11001
    - SocketException (11002
    - 'SocketException (00000001, 11'
    - SocketException (0xFFFDFFFF
  pattern: '(known|resolution|resolve)\.? \((?<host>[a-z][\w.-]+):\d+\)|$'
  party: dns
  meaning: A name could not be looked up.
  source: Their clients' exceptions
  sample: 'HttpRequestException: Name or service not known (login.example:443)'

- id: network
  signs:
    - A network-related or instance-specific error
    - Connection Timeout Expired
    - during the pre-login handshake
    - Failed to connect to
    - The connection attempt failed
    - Check that the hostname and port are correct
    - Timeout during connection attempt
    - any of the specified MySQL hosts
    - Connect Timeout expired
    - Communications link failure
    - NpgsqlConnector.Connect
    - Timeout during reading attempt
  pattern: 'network-related|Connect(ion)? Timeout|pre-login|(Npgsql|PSQL)Exception.{0,30}(Failed to connect|Connection to|The connection attempt)|connection attempt|MySQL hosts|link failure|NpgsqlConnector\.(Connect|RawOpen|Authenticate)'
  party: database
  meaning: The database could not be reached.
  source: Their clients' exceptions
  sample: 'Npgsql.NpgsqlException (0x80004005): Failed to connect to 10.1.2.3:5432'

- id: slow-query
  signs:
    - Execution Timeout Expired
    - Execution timeout expired
    - Timeout expired
    - Timeout during reading attempt
    - due to statement timeout
    - QueryTimeoutException
  pattern: '(?i:Execution|Command) Timeout|Execution timeout|SqlException|reading attempt|statement timeout|QueryTimeout'
  meaning: A statement ran past its time-out.
  fix: >-
    While it waits, look for a transaction that blocks it. If there is none, read its plan, and index the columns that
    it filters on.
  source: Their clients' exceptions
  sample: 'SqlException (0x80131904): Execution Timeout Expired.'

- id: outgoing-call
  signs:
    - RetryLimitExceededException
    - likely due to a transient failure
    - A transport-level error has occurred
    - Exception while reading from stream
    - Exception while writing to stream
    - JDBCConnectionException
    - terminating connection due to
    - database system is s
  party: database
  meaning: The connection to the database failed.
  fix: >-
    Check that the database is up, and whether it restarted or failed over at that time. Look for a firewall that drops
    idle connections.
  source: Their clients' exceptions
  sample: 'Npgsql.NpgsqlException: Exception while reading from stream'

- id: outgoing-call
  signs:
    - ISPN000476
    - ISPN000427
    - ISPN000299
    - ISPN000136
    - infinispan.util.concurrent.TimeoutException
    - infinispan.commons.TimeoutException
  pattern: 'after (?<s>[\d.]+) seconds|$'
  meaning: 'The cluster is not answering: Infinispan timed out waiting for another node.'
  fix: >-
    Check that every node can reach the others on the cluster's ports, and look for a node that is paused by garbage
    collection or overloaded.
  source: Infinispan's log messages
  sample: 'ISPN000476: Timed out waiting for responses for request 5 from a after 15 seconds'

- id: network
  signs: [The SSL connection could not be established, SslHandshakeException, SSLHandshakeException]
  party: tls
  meaning: A TLS handshake with another service failed.
  source: Their clients' exceptions
  sample: 'HttpRequestException: The SSL connection could not be established, see inner exception.'

- id: outgoing-call
  signs: [IDX20803, IDX20804, IDX20807]
  pattern: '''(?<url>https?://[^''\s]+)|$'
  meaning: Fetching the login server's discovery document or keys failed.
  fix: >-
    On the host that wrote this, run tsb diagnose with the login server's URL. It shows whether DNS, TLS or the
    discovery document is slow or wrong from there.
  source: Microsoft.IdentityModel's LogMessages.cs
  sample: 'IDX20803: Unable to obtain configuration from: ''https://login.example/.well-known/openid-configuration''.'

- id: outgoing-call
  signs: [HttpClient.Timeout of, TimeoutRejectedException, 'SocketTimeoutException: Read timed out', DeadlineExceeded]
  pattern: 'Timeout of (?<s>[\d.,]+) seconds|$'
  meaning: A call ran past its time-out.
  source: Their clients' exceptions
  sample: 'TaskCanceledException: The request was canceled due to the configured HttpClient.Timeout of 100 seconds elapsing.'

- id: upstream-down
  signs: [while connecting to upstream, no live upstreams, upstream prematurely closed, upstream timed out]
  meaning: The proxy could not reach the server behind it, or got no answer.
  fix: >-
    Check that the server was running and listening on that port. Its own log has the reason, so give that to tsb
    diagnose.
  source: nginx's errors
  sample: 'connect() failed (111: Connection refused) while connecting to upstream'

- id: network
  signs:
    - Connection refused
    - actively refused it
    - Connection timed out
    - did not properly respond after
    - No route to host
    - Network is unreachable
    - Cannot assign requested address
    - Only one usage of each socket
    - onnect timed out
    - within the configured ConnectTimeout
  pattern: '\((?<host>[a-z][\w.-]+:\d+)\)|$'
  meaning: Another service could not be reached.
  source: Their clients' exceptions
  sample: 'HttpRequestException: Connection refused (risk.example:443)'

- id: outgoing-call
  signs: [Response status code does not indicate success, The response ended prematurely, BrokenCircuitException]
  meaning: A service that the login calls answered with an error, or broke off.
  source: Their clients' exceptions
  sample: 'HttpRequestException: Response status code does not indicate success: 503 (Service Unavailable).'

# The process

- id: out-of-memory
  signs: [OutOfMemoryException, OutOfMemoryError, Cannot allocate memory]
  meaning: The server ran out of memory.
  fix: >-
    Raise its memory limit or its heap. If the place is a password hash, each login at once needs that hash's memory:
    limit how many run at once, and see tsb size.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: 'System.OutOfMemoryException: Exception of type ''System.OutOfMemoryException'' was thrown.'

- id: server-stopping
  signs:
    - 'Object name: ''IServiceProvider'''
    - EntityManagerFactory is closed
    - Session/EntityManager is closed
    - Cache container has been stopped
    - ISPN000323
  meaning: The server was stopping while it still had requests.
  fix: >-
    Look for what restarts it: a deployment, a failing liveness probe, a memory limit or a recycle. Take it out of the
    load balancer and let it drain first.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: 'System.ObjectDisposedException: Cannot access a disposed object. Object name: ''IServiceProvider''.'

- id: thread-starvation
  signs: [the heartbeat has been running for]
  role: vague
  meaning: >-
    Kestrel's heartbeat was late. The thread pool may be starved, though a paused machine or a long collection does the
    same.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: 'As of "03/02/2026 08:00:00 +00:00", the heartbeat has been running for "00:00:02.5" which is longer than "00:00:01".'

- id: stalls
  signs: [has been blocked for, ARJUNA012117]
  pattern: 'blocked for (?<ms>\d+) ms|$'
  meaning: One of Keycloak's threads was blocked.
  fix: >-
    Take a thread dump while it lasts, with jcmd PID Thread.print, and give it to tsb diagnose. Check for long garbage
    collections and CPU throttling too.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: 'Thread vert.x-eventloop-thread-2 has been blocked for 11840 ms, time limit is 2000 ms'

- id: service-not-registered
  signs: [Unable to resolve service for type, No service for type, Cannot consume scoped service]
  meaning: The code asks for a service that is not registered.
  fix: >-
    Register the type that the message names. After an upgrade, compare your start-up code with the library's template.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: 'System.InvalidOperationException: Unable to resolve service for type ''A'' while attempting to activate ''B''.'

- id: package-mismatch
  signs:
    - MissingMethodException
    - TypeLoadException
    - Could not load file or assembly
    - NoSuchMethodError
    - NoClassDefFoundError
  meaning: The code that runs was built against another version of a library.
  fix: >-
    Give related packages one version, above all those of Microsoft.IdentityModel, and rebuild any provider or plug-in.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: 'System.MissingMethodException: Method not found: ''Void A.B()''.'

- id: shared-db-context
  signs: [A second operation was started on this context, A second operation started on this context]
  meaning: Two operations used one DbContext at once.
  fix: Await every call, and keep no DbContext in a singleton.
  source: EF Core's CoreStrings.resx
  sample: 'System.InvalidOperationException: A second operation was started on this context instance.'

- id: stored-hash-invalid
  signs: [not a valid Base-64 string, Invalid salt version]
  pattern: 'PasswordHasher|BCrypt'
  meaning: A user's stored password hash is not in the form that the hasher reads.
  fix: >-
    Give tsb diagnose an export of the hashes, which shows their forms. Check users who were imported or seeded by hand.
  source: '.NET''s, Kestrel''s and Quarkus''s messages'
  sample: "System.FormatException: The input is not a valid Base-64 string\n   at Microsoft.AspNetCore.Identity.PasswordHasher`1.VerifyHashedPassword()"

# The client's request

- id: redirect-uri
  signs:
    - Invalid redirect_uri
    - invalid_redirect_uri
    - redirect_uri was invalid
    - not a valid redirect_uri
    - redirect_uri_mismatch
    - '''redirect_uri'' is not valid'
    - 'Invalid parameter: redirect_uri'
    - Incorrect redirect_uri
    - AADSTS50011
    - '''redirect_uri'' parameter didn''t correspond'
  ends: failed
  meaning: The redirect URI that the client sends is not one that is registered for it.
  fix: >-
    Compare the two letter by letter: scheme, host, port, path and last slash. If the client sends http for https, it is
    behind a proxy and must use the forwarded headers.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'Invalid redirect_uri: http://shop.example/signin-oidc'

- id: unknown-client
  signs:
    - Unknown client
    - No client with id
    - client_not_found
    - client_disabled
    - '''client_id'' is invalid'
    - client application was not found
    - No client identifier found
    - No client id found
    - Client not found
    - AADSTS700016
  ends: failed
  meaning: The server does not know the client, or it is disabled.
  fix: Check the client id, its case, and that the client is enabled in this environment's store or realm.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'Unknown client or not enabled: portal'

- id: client-configuration
  signs: [Invalid client configuration, Invalid Client Configuration]
  ends: failed
  meaning: The client's own registration is not valid, so the server treats it as unknown.
  fix: 'Read what it lacks in that message: usually a redirect URI, a secret or a grant type.'
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'Invalid client configuration for client portal: No redirect URI configured.'

- id: client-secret
  signs:
    - invalid_client
    - Client secret validation failed
    - Invalid client secret
    - Client authentication failed
    - ID2055
    - client credentials are invalid
    - 'didn''t specify valid client credentials'
    - Secret validators could not validate secret
    - AADSTS7000215
    - AADSTS7000222
  pattern: 'invalid_client(?!_id)|[Ss]ecret|credentials|Client authentication|ID2055|AADSTS'
  ends: failed
  meaning: The server refused the client's secret or its other credentials (invalid_client).
  fix: >-
    Check the secret on both sides, whether it has expired, and that the client is confidential. If the server stores
    a hash of it, the client must still send it unhashed.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'type="CODE_TO_TOKEN_ERROR", error="invalid_client_credentials"'

- id: pkce
  signs: [code_challenge, code_verifier, code verifier, code challenge, pkce_verification_failed, PKCE verif, PKCE enforced]
  pattern: '^[^\n{]*(\n[^\n{]*)?(code.(challenge|verifier)[^\n{]{0,40}(missing|required|not match|invalid)|([Ii]nvalid|[Mm]issing|Unexpected|mandatory|specified)[^\n{]{0,20}code.(challenge|verifier))|pkce_verification_failed|PKCE (verif|enforced)|code_verifier_missing|error_description[^\n]*code_(challenge|verifier)'
  ends: failed
  meaning: The client's PKCE challenge or verifier is missing or wrong.
  fix: >-
    Turn PKCE on in the client, with S256. If it is on, check that the node which redeems the code has the verifier that
    began the login.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: code_challenge is missing

- id: scope-not-allowed
  signs:
    - invalid_scope
    - Invalid scope
    - Requested scope not allowed
    - is not allowed access to scope
    - invalid scopes were specified
    - not allowed to use the scope
    - ID2051
    - offline_access is not allowed
    - not found in store
  pattern: '[Ss]cope|ID2051|offline_access'
  ends: failed
  meaning: The client asks for a scope that does not exist, or that it may not have.
  fix: Register the scope on the server and allow it for this client, or stop asking for it.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'Invalid scope: orders'

- id: grant-not-allowed
  signs:
    - unauthorized_client
    - unsupported_grant_type
    - unsupported_response_type
    - Invalid grant type for client
    - Client not authorized for
    - was not allowed to use the
    - ID2064
    - grant type is not supported
    - response type is not supported
    - 'error="not_allowed'
    - error=not_allowed
  ends: failed
  meaning: The client may not use that flow, grant or endpoint.
  fix: >-
    Allow it for this client (AllowedGrantTypes, OpenIddict's permissions, or Keycloak's capability config), or change
    the client's response type.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'Invalid grant type for client: implicit'

- id: refresh-refused
  signs:
    - Invalid refresh token
    - Refresh token has expired
    - Refresh token validation failed
    - ID2003
    - ID2012
    - ID2018
    - REFRESH_TOKEN_ERROR
  ends: refused
  role: routine
  meaning: A refresh token was unknown, used or expired. Some of these are ordinary.
  fix: >-
    If they come early or after each restart, keep grants in a store that lasts and that every node shares. Look for a
    client that refreshes twice at once.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: Refresh token has expired.

- id: device-pending
  signs: [authorization_pending, slow_down]
  ends: continued
  role: routine
  meaning: A device asked for its token before its user had logged in, which is how that flow works.
  fix: Nothing is wrong.
  source: RFC 8628, section 3.5
  sample: '{"Error":"authorization_pending","GrantType":"urn:ietf:params:oauth:grant-type:device_code"}'

- id: code-refused
  signs:
    - Invalid authorization code
    - Authorization code expired
    - Authorization code is expired
    - ID2001
    - ID2010
    - ID2016
    - authorization code has already been redeemed
    - authorization code is
    - CODE_TO_TOKEN_ERROR
    - Code not valid
  ends: failed
  meaning: The authorization code was unknown, used already or expired (invalid_grant).
  fix: >-
    With several nodes, keep grants in a store that all share, and give them the same keys. Otherwise look for a client
    that redeems a code twice, as on a reload or a retry, and compare the clocks.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: Invalid authorization code

- id: https-required
  signs: [ssl_required, only accepts HTTPS requests, ID2083, HTTPS required]
  ends: failed
  meaning: The server takes only HTTPS, and sees this request as plain HTTP.
  fix: >-
    Behind a proxy, forward the scheme and the host: UseForwardedHeaders with the proxy among KnownProxies, or
    Keycloak's --proxy-headers and --hostname.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: This server only accepts HTTPS requests.

- id: origin-not-allowed
  signs: [illegal_origin, CORS policy execution failed, CorsPolicyService did not allow origin]
  meaning: The page's origin may not call this endpoint.
  fix: Add the origin, with no path and no last slash, to the client's AllowedCorsOrigins or Web origins.
  source: RFC 6749; IdentityServer's Validation/Default; OpenIddictResources.resx; Keycloak's events/Errors.java
  sample: 'CorsPolicyService did not allow origin: https://shop.example'

# Keycloak

- id: cookie-not-returned
  signs:
    - cookie_not_found
    - Non-secure context detected
    - Cookie not found. Please make sure
    - Restart login cookie not found
  meaning: The browser does not send Keycloak's cookie back.
  fix: >-
    Check the usual reasons: a proxy that does not forward the scheme and the host (--proxy-headers), plain HTTP in
    place of HTTPS, a --hostname other than the one in the browser, or a login in a frame.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="LOGIN_ERROR", error="cookie_not_found"'

- id: login-expired
  signs: [expired_code, session_expired, already_logged_in, 'error="invalid_code', error=invalid_code]
  role: routine
  meaning: 'The login page was stale: it was left open, reloaded or reached with the Back button.'
  fix: >-
    Some of these are ordinary. If there are many, check that the nodes form one cluster, and raise Login timeout in
    Realm settings > Sessions.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="LOGIN_ERROR", error="expired_code"'

- id: brute-force-lock
  signs: [user_temporarily_disabled]
  ends: refused
  meaning: >-
    Keycloak's brute-force detection refused the user. It does so after many wrong passwords, and also while another
    login of the same user is under way.
  fix: >-
    If one account logs in several times at once, as in a load test, nothing is locked: give each login an account of
    its own. Otherwise look for who sends the wrong passwords.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="LOGIN_ERROR", error="user_temporarily_disabled"'

- id: required-action
  signs: [resolve_required_actions, Account is not fully set up]
  ends: refused
  meaning: The user must first do something, such as change their password or complete their profile.
  fix: Let the user log in once with a browser, or clear the required actions in Users > Details.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="LOGIN_ERROR", error="resolve_required_actions"'

- id: realm-disabled
  signs: [realm_disabled]
  ends: failed
  meaning: The realm is disabled.
  fix: Enable it in Realm settings.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="LOGIN_ERROR", error="realm_disabled"'

- id: account-exists
  signs: [federated_identity_account_exists, email_in_use, username_in_use]
  ends: refused
  meaning: Another account has that name or address already.
  fix: Link the accounts in the provider's first login flow, or remove the duplicate.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="IDENTITY_PROVIDER_FIRST_LOGIN_ERROR", error="federated_identity_account_exists"'

- id: provider-failed
  signs: [identity_provider_error, identity_provider_login_failure, unknown_identity_provider]
  ends: failed
  role: vague
  meaning: The outside provider refused Keycloak, or its answer could not be used.
  fix: >-
    Check that provider's client id, secret, addresses and keys in Identity providers. The exception beside this event
    says which.
  source: Keycloak's events/Errors.java, and recordings of 26.7.3
  sample: 'type="IDENTITY_PROVIDER_LOGIN_ERROR", error="identity_provider_login_failure"'

# The user

- id: account-not-confirmed
  signs: [cannot sign in without a confirmed]
  ends: refused
  meaning: The accounts are not confirmed, and the server requires that.
  fix: >-
    Check that the confirmation mail is sent, confirm users whom you imported or seeded, or turn off
    RequireConfirmedAccount.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: User cannot sign in without a confirmed account.

- id: account-locked
  signs:
    - locked out
    - Locked out
    - 'error="user_disabled'
    - error=user_disabled
    - User has been disabled
    - user is inactive
    - User is not active
  ends: refused
  meaning: The accounts are locked out or disabled.
  fix: >-
    Look for who sends the wrong passwords, such as a service with an old one, and unlock the accounts. With
    IdentityServer, check what IsActiveAsync answers.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: User account locked out.

- id: wrong-second-factor
  signs: [Invalid authenticator code, Invalid recovery code, VerifyTwoFactorTokenAsync() failed]
  ends: refused
  role: routine
  meaning: The second factor's code was wrong.
  fix: If nearly all are, set the server's clock by NTP, as a code is good only for a minute or so.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: 'Invalid authenticator code entered for user with ID ''a''.'

- id: second-factor-cookie-lost
  signs: [Unable to load two-factor authentication user]
  meaning: The cookie that remembers the password step did not come back with the second factor.
  fix: >-
    It lasts five minutes. Send such users back to the login page, and give every node the same data protection keys.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: 'System.InvalidOperationException: Unable to load two-factor authentication user.'

- id: wrong-password
  signs:
    - invalid_user_credentials
    - user_not_found
    - failed to provide the correct password
    - Invalid password for user
    - invalid credentials
    - invalid_username_or_password
    - Invalid username or password
    - No user found matching
    - Invalid login attempt
  ends: refused
  role: routine
  meaning: The user name or the password was wrong.
  fix: >-
    Some of these are ordinary. If nearly all are, check that the server has the right user store and hasher, or look
    for someone who is trying stolen passwords.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: User failed to provide the correct password.

- id: consent-denied
  signs: [access_denied, consent_denied, rejected_by_user, Access was denied by the resource owner]
  ends: refused
  role: routine
  meaning: The user said no, or may not use this client.
  fix: >-
    If people did not refuse, check who is assigned to the client. In an application, handle it with AccessDeniedPath,
    or it ends in 500.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: Access was denied by the resource owner or by the remote server.

- id: login-required
  signs: [login_required, prompt=none was requested, interaction_required]
  ends: continued
  role: routine
  meaning: A silent login found no session, which is ordinary.
  fix: >-
    If signed-in people get it, the browser withholds the server's cookie in a frame. Use refresh tokens, or put both on
    one site.
  source: ASP.NET Core Identity's log messages; IdentityServer's events; Keycloak's events/Errors.java
  sample: 'Showing error: prompt=none was requested but user is not authenticated'

# Messages that seldom have the reason themselves

- id: grant-refused
  signs: [invalid_grant]
  role: vague
  meaning: The server refused a code, a refresh token or a password (invalid_grant).
  fix: >-
    The login server's own log says which, and why. For a code, look for nodes that share no store, or a client that
    redeems it twice.
  source: RFC 6749, sections 4.1.2.1 and 5.2; the servers' own code
  sample: 'Message contains error: ''invalid_grant'''

- id: request-refused
  signs: [invalid_request, Request validation failed, invalid_target, invalid_request_object, invalid_dpop_proof]
  ends: failed
  role: vague
  meaning: The server refused the request as not valid.
  fix: The message before this one, in the login server's own log, says which parameter.
  source: RFC 6749, sections 4.1.2.1 and 5.2; the servers' own code
  sample: Request validation failed

- id: server-error
  signs: [server_error, temporarily_unavailable, HTTP 4, ErrorPageException]
  pattern: 'server_error|temporarily_unavailable|WebApplicationException: HTTP 4|ErrorPageException'
  role: vague
  meaning: The server answered with an error.
  fix: The login server's own log has the reason, so give that to tsb diagnose.
  source: RFC 6749, sections 4.1.2.1 and 5.2; the servers' own code
  sample: 'Message contains error: ''server_error'''

- id: client-left
  signs:
    - OperationCanceledException
    - TaskCanceledException
    - The client has disconnected
    - ConnectionResetException
    - The request was aborted by the client
  role: routine
  meaning: The client left before its answer was ready. Whatever that interrupted is not at fault.
  fix: >-
    A few are ordinary, as people click twice or close a page. If there are many, compare the client's and the proxy's
    time-outs with the request's time.
  source: '.NET''s and Kestrel''s exceptions'
  sample: 'System.OperationCanceledException: The operation was canceled.'
