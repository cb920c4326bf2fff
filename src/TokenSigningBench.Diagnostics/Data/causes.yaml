# What each kind of time means, and what to do about it. docs/causes.md is generated from this file.
#
# A span takes the row with its kind and party, or failing that the row with its kind alone. A row with a "case" is chosen by
# Explaining/Classifier.cs or by a symptom. A row takes what it leaves out from the first row with the same id.
#   name      as in "Measured and fine: the password hash 71 ms"
#   what      follows "400 ms of that is". It is the name, unless given
#   per       spans that differ in this are different causes
#   limit     the option that says from where it stands out. Otherwise that is "limitMs", or the limit for any part
#   rivals    other explanations of the same time, which makes it suspected
#   meaning   for the manual
# Words in braces are filled in by Reports/Advice.cs.

- id: slow-query
  case: slow-query
  kind: query
  per: statement
  name: slow queries
  what: one SQL query{runs}
  meaning: One statement is slow each time that it runs.
  fix: Read the query's plan. Index the columns that it filters on, fetch only what the login needs, or cache the result. {joins} {stores}
- id: slow-query
  case: blocked-query
  what: one SQL statement{runs}
  meaning: A write is slow, or a statement hangs.
  fix: >-
    A statement that hangs, or a write that is slow, is usually waiting for a lock. {blockers} Shorten that transaction, or keep
    logins away from its rows. If nothing blocks it, look at its plan, its triggers and the disk.
- id: slow-query
  case: hung-query
  what: waiting for the database
  place: the database
  fix: A statement that hangs mostly waits for a lock. {blockers} If nobody holds one, read the plan of that statement.

- id: slow-query
  case: unseen-query
  what: database work, whose statements this evidence does not show,
  place: the database
  fix: >-
    That is a wait for a lock, one slow statement or many quick ones. {blockers} If nothing blocks it, log the statements that
    this method sends: index the one, or join the many.

- id: many-queries
  kind: query
  name: other queries
  what: '{count} small SQL queries'
  limitMs: 150
  meaning: No one statement is slow, and there are many.
  fix: No one statement is slow, so ask the database less often. {storeCaching}
- id: many-queries
  case: query-loop
  per: caller
  limitMs: 25
  meaning: One statement runs in a loop.
  fix: Fetch them in one query, with a join, Include or Contains in place of the loop, and turn off lazy loading. {stores}

- id: database-latency
  case: far-database
  kind: query
  name: round trips to the database
  what: '{count} round trips to the database, of about {each} each,'
  meaning: Even the quickest statement is slow.
  fix: >-
    Even the quickest statement takes that long, so no index will help. Put the server and its database in the same zone, with no
    VPN or slow proxy between them. If they are close already, the database is overloaded. Until then, ask it less often.

- id: connection-pool
  kind: connection-wait
  growsUnderLoad: true
  name: waiting for a connection
  what: waiting for a free connection to the database
  place: the database
  meaning: Every connection of a pool is in use.
  fix: '{pool} If the database has room for more connections, raise {poolSetting}.'
- id: connection-pool
  party: http
  what: waiting for a free connection to a web service
  place: a web service
  fix: Raise MaxConnectionsPerServer on that client's handler, and dispose each response so that its connection comes back.

- id: outgoing-call
  kind: outgoing-call
  per: place
  name: outgoing calls
  what: a call to another service
  meaning: The login waits for a web service, Redis, an LDAP directory, a mail server, a file, a child process or anything else.
  fix: Check that service's own health first. Then give the call a short time-out, and cache its answer or move it out of the login. {blocks}
- id: outgoing-call
  case: own-wait
  what: a wait in your code
  fix: Look at what that method waits for. Give the wait a short time-out, and cache its result or move it out of the login. {blocks}
- id: outgoing-call
  party: redis
  what: waiting for Redis
  place: Redis
  fix: >-
    Check that Redis is up and near, with redis-cli --latency and SLOWLOG GET. So that a dead Redis costs a login nothing, set
    BacklogPolicy.FailFast and a short asyncTimeout and syncTimeout, and carry on without it. {blocks}
- id: outgoing-call
  party: directory
  what: waiting for an LDAP directory
  place: an LDAP directory
  fix: >-
    Check that the LDAP server is up and near. Reuse one bound connection, search from a narrow base on an indexed attribute,
    turn off the chasing of referrals, and set a short time-out.
- id: outgoing-call
  party: mail
  what: waiting for a mail server
  place: a mail server
  fix: 'Do not send mail during a login: put it in a queue, and send it in the background. Then check that mail server.'
- id: outgoing-call
  party: file
  what: reading or writing a file
  place: a file
  fix: Read the file once and keep what it holds, or write it in the background. If it is on a network share, move it to a local disk.
- id: outgoing-call
  party: child-process
  what: waiting for a child process
  place: a child process
  fix: Do not start a program during a login. Do its work in this process, keep its result, or run it in the background.

- id: network
  kind: network
  per: place
  name: setting up connections
  what: setting up a connection (DNS or connecting)
  meaning: DNS, connecting or TLS is slow, from the server to a dependency or from the client to the server.
  fix: >-
    {reuse} Check that the other side is up and that its name, port and firewall are right. Look for a slow resolver, or an IPv6
    address that does not answer.
- id: network
  party: database
  what: setting up a connection to the database
  place: the database
- id: network
  party: dns
  what: setting up a connection (DNS)
  fix: '{reuse} Check that the name exists, and look for a dead resolver or a long search list in the DNS settings (ndots in Kubernetes).'
- id: network
  party: tls
  what: setting up a connection (the TLS handshake)
  fix: '{reuse} Look for a certificate that is not trusted, or a chain or revocation list that is fetched for each handshake.'
- id: network
  case: redirect-wait
  meaning: Time passes between a redirect and the request that follows it.
  fix: >-
    No request was under way, so do not look at queries. Check the browser's way to the server: a proxy or a firewall, DNS, a
    revocation check or a browser's extension. A HAR of one such login shows which.

- id: slow-metadata
  case: metadata
  isVague: true
  name: serving metadata
  what: spent on a document that hardly ever changes,
  meaning: The discovery document or the JWKS is slow.
  fix: >-
    Cache that document on the server or its proxy, and look for keys or scopes that are loaded for each request. Check that each
    client keeps it: one that fetches it for every login adds this time to every login.

- id: password-hash
  kind: password-hash
  limit: password
  name: the password hash
  meaning: The hash is costlier than it need be. It is meant to be slow, so an ordinary one is healthy.
  fix: >-
    Run tsb calibrate on the server: it finds the strongest cost that fits 250 ms, and says if that is still strong enough.
    A stored hash keeps its old cost until you rehash it at login.
- id: password-hash
  case: password-step
  isVague: true
  rivals: [outgoing-call]
  name: the password step
  what: the password step
  meaning: From outside, a hash and a wait for a directory look alike, so both are only suspected.
  fix: >-
    Find out which it is, as this cannot tell: a costly password hash, or a wait for a directory (LDAP), mail or the user store.
    Run tsb diagnose FILE on one stored hash: if that costs far less than this step, it is not the hash. If that request
    also issues tokens, it may be a key that is loaded each time, or a remote signer. {next}

- id: client-secret-hash
  kind: client-secret-hash
  name: the client secret's hash
  meaning: Checking the client's secret is slow.
  fix: >-
    Give clients random secrets of 256 bits, which need only one SHA-256 to store, and then hash them cheaply. Keep the slow hash
    for any secret that a person chose.

- id: signing
  kind: signing
  limit: signing
  name: signing
  what: private-key operations
  meaning: Private-key operations are slow.
  fix: >-
    The key is large, it signs very often, or the code that signs is slower than .NET's own. Give tsb diagnose the server's URL,
    which shows the key.
- id: signing
  case: large-key
  fix: The {key} key is what costs. {rotate}
- id: signing
  case: slow-signer
  fix: "{keyTime} Look for code that signs more slowly than .NET's own, or far more often than a login needs."
- id: signing
  case: slow-token
  rivals: [key-loading, remote-signer]
  fix: '{keyTime} Look for a key that is loaded for every token, a remote signer, a busy processor or a slow write of each token. {next}'

- id: key-loading
  kind: key-loading
  limitMs: 5
  name: loading keys
  what: loading a key again and again
  meaning: A key is imported during a request.
  fix: Load the key once, at start-up, and do not dispose it. {keyOnce}

- id: remote-signer
  kind: remote-signer
  limit: signing
  name: a remote signer
  what: waiting for a remote signer
  meaning: The login waits for a vault or an HSM.
  fix: >-
    Each token waits for the signer. Keep one client for it, in the same region, or if your policy allows, sign with a key that
    is fetched once. {fewerSignatures}

- id: own-code
  kind: own-code
  per: type
  name: your own code
  what: CPU time in your own code
  meaning: Your method, or a library that it calls, is computing.
  fix: Do that work once and cache the result, or move it out of the login.

- id: logging
  kind: logging
  name: logging
  what: writing to the log
  meaning: A log sink blocks the request's thread.
  fix: >-
    Let that sink write from a queue in the background, as Serilog's WriteTo.Async and NLog's AsyncWrapper do, or raise its level
    so that a login sends it nothing.
- id: logging
  case: console
  fix: >-
    Whatever reads the server's console output is too slow. Raise the log level, fix that reader, or let lines be dropped: set
    Logging:Console:QueueFullMode to DropWrite, or put Serilog's console sink in WriteTo.Async.

- id: exceptions
  kind: throwing
  name: exceptions
  what: throwing and catching {count} exceptions
  meaning: Many exceptions are thrown and caught.
  fix: >-
    Test for that case in place of catching it, with TryParse, TryGetValue or a result that says what went wrong. Watching makes
    each throw dearer, so the gain may be smaller than this.

- id: lock-contention
  kind: lock
  growsUnderLoad: true
  name: locks
  what: waiting for a lock
  meaning: Logins take turns at a lock or a semaphore.
  fix: Logins take turns at this lock. Do the slow work outside it, lock for each user or key, or use a concurrent collection.

- id: rate-limit
  kind: rate-limit
  growsUnderLoad: true
  name: rate limiters
  what: waiting in a rate limiter's queue
  meaning: The request waits in a rate limiter's queue, or is turned away with 429.
  fix: >-
    Raise that limiter's PermitLimit or TokenLimit, as one login makes several requests. Partition it by user or by address, so
    that people do not queue behind each other, and behind a proxy check that it sees the client's address and not the proxy's.

- id: thread-starvation
  kind: starved
  growsUnderLoad: true
  name: waiting for a thread
  what: waiting for a thread, while the pool's threads are blocked
  meaning: Work waits for a thread while the pool's threads are blocked.
  fix: >-
    Await the blocked call: replace .Result, .Wait(), GetResult() or Thread.Sleep there with await, and make its callers async.
    Until then, ThreadPool.SetMinThreads hides the fault.

- id: gc
  kind: gc
  growsUnderLoad: true
  name: garbage collection
  what: pauses for garbage collection
  meaning: The garbage collector pauses the process.
  fix: 'Remove any call to GC.Collect, and allocate less there: reuse large buffers through ArrayPool, and keep fewer objects alive.'

- id: queueing
  kind: queued
  growsUnderLoad: true
  limit: elsewhere
  name: waiting for a core
  meaning: Logins are slow only when several arrive at once.
  fix: The cores are all busy. tsb size says how many your peak needs, and what a cheaper key or hasher would save.
- id: queueing
  case: under-load
  isVague: true
  fix: >-
    Logins wait for each other: for cores, threads, a lock or the database. A call or a query is then slow in a log though its
    other end is not. tsb size says how many cores that rate needs. {next}

- id: cpu-throttling
  kind: throttled
  growsUnderLoad: true
  name: CPU throttling
  what: the container being stopped at its CPU limit
  meaning: The container is stopped at its CPU limit. This needs Linux and `--pid`.
  fix: Raise the container's CPU limit to a whole core or more, or remove it. tsb size says how many cores your peak needs.

- id: busy-host
  kind: busy-host
  name: other processes' use of the CPU
  what: waiting for a core that other processes are using
  meaning: Other processes have the CPU. This needs Linux and `--pid`.
  fix: >-
    Find those processes with top on the host, and move them, limit them or run them at another time. Or reserve cores for the
    login server, as a CPU request does in Kubernetes.

- id: cold-start
  case: cold-start
  isVague: true
  name: warming up
  meaning: The first login after a start or a long quiet is slow.
  fix: >-
    Keep the server running: turn on Always On on App Service, or set idleTimeout to 0 and startMode to AlwaysRunning on IIS, and
    do not let it or its database scale to zero. After each start, send it a test login before it takes traffic.

- id: stalls
  kind: standstill
  name: standstills of the whole process
  what: time in which the whole process stood still
  meaning: The whole process stands still.
  fix: >-
    No method of yours is to blame. Look for what stops a whole process: a debugger or a memory dump, swapping, a paused
    container, or a snapshot or migration of the virtual machine.
- id: stalls
  case: occasional
  isVague: true
  meaning: Some requests are slow or hang, and no more is known.
  fix: >-
    Look for what happens only now and then: a cache that expires, a time-out and retry, a lock, a full connection pool, or one
    bad node. {next}
- id: stalls
  case: at-hours
  isVague: true
  fix: 'Look for what else runs then, on the server or its database: a backup, an import or a scan. {next}'
- id: stalls
  case: under-way
  isVague: true
  fix: >-
    A request that awaits holds no thread, so no stack shows it. Take a dump with dotnet-dump collect, and run dumpasync on it in
    dotnet-dump analyze. If these are sockets or long polls, nothing is wrong.

- id: login-loop
  case: loop
  meaning: People are sent to log in again as soon as they have.
  fix: >-
    The sign-in cookie is probably not kept or not read. Check its SameSite and Secure attributes against HTTPS at the proxy, its
    size, that the scheme which signs in is the one that authenticates, and that every node has the same data protection keys.

- id: logged-error
  case: logged-error
  meaning: The server logs a reason that is not in [the catalogue](messages.md).
  fix: We do not know this message. Read it whole in the server's log, where it has its values, and start from what it names.

- id: unexplained
  kind: framework
  isVague: true
  name: the rest
  meaning: The evidence shows a slow or failing step, and not why.
  fix: Get better evidence, as this cannot tell. It may be a query, a call to another service or your own code. {next}
- id: unexplained
  case: signing-step
  rivals: [key-loading, remote-signer]
  fix: >-
    Get better evidence, as this cannot tell. That step signs, and signing was not measured, so suspect a key that is loaded for
    each request, or a remote signer. It may as well be a query, a call, the client secret's hash or your own code. {next}
- id: unexplained
  case: framework
  fix: Run this again with --keep-trace FILE, and open that file in PerfView or Visual Studio.
- id: unexplained
  kind: authorizing
  name: the authorize that follows the password
- id: unexplained
  kind: outside
  name: outside the process
  what: spent outside this process, as in a proxy or the network,
  fix: >-
    Look at the proxy in front, its rate limits and retries, and at any other node that the login goes through. Run this on the
    server's own address to compare.
- id: unexplained
  case: no-reason
  fix: '{reason}'
