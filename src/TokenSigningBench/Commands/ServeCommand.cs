using System.CommandLine;
using System.Net;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;
using TokenSigningBench.Server;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

internal sealed class ServeCommand : CommandWithExamples
{
    public const string Verb = "serve";
    public const string Summary = "Run a real OpenID Connect server, to reproduce a slow login and try a fix.";

    private readonly Option<int> _port = TypedOption.Count(
        "--port",
        "The port; 0 takes any free one",
        least: 0,
        most: IPEndPoint.MaxPort,
        byDefault: 5080
    );
    private readonly Option<string> _bind = Text(
        "--bind",
        "ADDRESS",
        "Listen on this IP address. Beyond loopback it refuses the demo passwords",
        "127.0.0.1"
    );
    private readonly Option<string> _algorithm = Text(
        "--algorithm",
        "NAME",
        "The JWS algorithm (default: RS256, or the one for --cert)"
    );
    private readonly Option<bool> _reloadKey = new("--reload-key")
    {
        Description = "Make the common mistake: load the key from a PFX for every token",
    };
    private readonly Option<string> _encryption = Text(
        "--token-encryption",
        "rsa|symmetric|none",
        "How codes and tokens are encrypted",
        "rsa"
    );
    private readonly Option<string> _hash = Text(
        "--hash",
        "SCHEME:COST",
        "The password hash, such as bcrypt:12",
        "pbkdf2-sha512:100000"
    );
    private readonly Option<string> _hasher = Hasher();
    private readonly Option<string> _secretHash = Text(
        "--client-secret-hash",
        "SCHEME:COST",
        "The client secrets' hash",
        "pbkdf2-sha256:10000"
    );
    private readonly Option<double?> _storeDelay = TypedOption.Time(
        "--store-delay",
        "Wait this long, once in each request that touches the store"
    );
    private readonly Option<int?> _users = TypedOption.Count(
        "--users",
        "Add user1 to userN",
        least: 0,
        most: 1_000_000
    );
    private readonly Option<int?> _clients = TypedOption.Count(
        "--clients",
        "Add client1 to clientN",
        least: 0,
        most: 100_000
    );
    private readonly Option<string> _realm = Text(
        "--realm",
        "FILE",
        "Take the users and clients of a Keycloak export, and no demo ones"
    );
    private readonly Option<string> _database = Text(
        "--database",
        "URL",
        "postgres://USER@HOST/NAME, mariadb://… or sqlite:FILE. Nodes that share it share their keys"
    );
    private readonly Option<string> _ldap = Text(
        "--ldap",
        "URL",
        "Check passwords by binding as uid=NAME below ldap://HOST/PARENT-DN"
    );
    private readonly Option<bool> _offlineTokens = new("--offline-tokens")
    {
        Description = "Keep refresh tokens whole in the database, for a year",
    };
    private readonly SecretOptions _databasePassword;
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly CertificateOptions _certificate;
    private readonly SecretOptions _userPassword;
    private readonly SecretOptions _clientSecret;
    private readonly Terminal _terminal;

    public ServeCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb serve", "A healthy server on loopback"),
            ("tsb serve --cert certs/idsrv-256-8192.pfx", "With an oversized key"),
            ("tsb serve --hash bcrypt:14", "With a slow hash"),
        ];
        AddAll(_port, _bind);
        _certificate = new(this, "Sign with this key (default: a new RSA-2048 key)");
        AddAll(_algorithm, _reloadKey, _encryption, _hash, _hasher, _secretHash);
        AddAll(_storeDelay, _users, _clients, _realm, _database, _ldap, _offlineTokens, _json);
        _databasePassword = new(this, "database-password", "the database's password");
        _userPassword = new(this, "user-password", "the password of the demo and numbered users");
        _clientSecret = new(this, "client-secret", "the secret of the demo and numbered clients");
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var options = Read(parsed);
        await using var server = await ReferenceServer.StartAsync(options, _terminal.Note, cancellation);
        var issuer = server.Address;
        _terminal.Show(
            parsed.GetValue(_json),
            new { issuer, processId = Environment.ProcessId },
            () => Describe(server, options)
        );
        _terminal.Out.Flush();
        await Task.Delay(Timeout.Infinite, cancellation);
        return ExitCode.Done;
    }

    private ServerOptions Read(ParseResult parsed)
    {
        var population = new Population
        {
            RealmPath = parsed.GetValue(_realm),
            Users = parsed.GetValue(_users) ?? 0,
            Clients = parsed.GetValue(_clients) ?? 0,
            Password = _userPassword.Read(parsed) ?? Population.DemoPassword,
            ClientSecret = _clientSecret.Read(parsed) ?? Population.DemoSecret,
        };
        if (population is { RealmPath: not null } and ({ Users: > 0 } or { Clients: > 0 }))
            throw new InputException("--realm brings its own users and clients. Leave out --users and --clients.");
        if (population is { Password: "" } or { ClientSecret: "" })
            throw new InputException("A password or client secret is empty. Give it a value.");
        if (!IPAddress.TryParse(parsed.GetRequiredValue(_bind), out var address))
            throw new InputException($"--bind '{parsed.GetValue(_bind)}' must be an IP address, such as 127.0.0.1.");
        if (!IPAddress.IsLoopback(address) && population.UsesDemoSecrets)
        {
            throw new InputException(
                $"--bind {address} would offer the published demo passwords to the network. "
                    + "Give --realm, or both --user-password-env and --client-secret-env."
            );
        }

        var port = parsed.GetValue(_port);
        var key = _certificate.Read(parsed, _terminal);
        if (key is { Holder: not null })
            parsed.RefuseUnused([_reloadKey], "on a key that cannot be exported");
        if (key is { Load: null })
            throw new InputException("--cert has no RSA or ECDSA private key, and a server needs one. Give the PFX.");

        return new()
        {
            Listen = new(address, port),
            Key = key?.Load,
            Algorithm = parsed.GetValue(_algorithm) is { } algorithm ? SigningAlgorithms.Get(algorithm) : null,
            ReloadKey = parsed.GetValue(_reloadKey),
            Encryption = parsed.Choice<TokenEncryption>(_encryption) ?? TokenEncryption.Rsa,
            Hash = Setting(parsed, _hash),
            ClientSecretHash = Setting(parsed, _secretHash),
            Hasher = parsed.Choice<Hasher>(_hasher) ?? Crypto.Passwords.Hasher.Framework,
            Database = parsed.GetValue(_database),
            DatabasePassword = _databasePassword.Read(parsed),
            Ldap = parsed.GetValue(_ldap) is { } ldap ? ParseLdap(ldap) : null,
            OfflineTokens = parsed.GetValue(_offlineTokens),
            StoreDelay = TimeSpan.FromMilliseconds(Math.Min(parsed.GetValue(_storeDelay) ?? 0, int.MaxValue)),
            Population = population,
        };
    }

    private static Uri ParseLdap(string text) =>
        Uri.TryCreate(text, UriKind.Absolute, out var uri)
        && uri.AbsolutePath.Length > 1
        && uri is { Scheme: "ldaps" } or { Scheme: "ldap", IsLoopback: true }
            ? uri
            : throw new InputException(
                "--ldap must be like ldaps://HOST/ou=people,dc=example. "
                    + "Plain ldap:// would carry passwords in the clear, so it is for loopback only."
            );

    private static HashSetting Setting(ParseResult parsed, Option<string> option)
    {
        var setting = PasswordSchemes.ParseSetting(option.Name, parsed.GetRequiredValue(option));
        return HashTimer.Here.IsServable(setting)
            ? setting
            : throw new InputException(
                $"{option.Name} {parsed.GetValue(option)} would take over 10 s or 1 GiB a check, "
                    + "which is the server's limit. Choose a lower cost."
            );
    }

    private static Document Describe(ReferenceServer server, ServerOptions options)
    {
        List<Block> blocks =
        [
            .. options.Population.RealmPath is { } realm
                ? NextWithRealm(server.Address, realm)
                : NextWithDemo(server.Address, options),
            new Paragraph(
                $"It signs {server.Signing}, and hashes new passwords with {PasswordSchemes.Describe(options.Hash)}. "
                    + "Metrics are at /metrics. Ctrl+C stops it."
            ),
        ];
        if (!IPAddress.IsLoopback(options.Listen.Address))
        {
            blocks.Add(
                new Paragraph("It speaks plain HTTP. Put a TLS proxy in front before anyone sends it a real password.")
            );
        }
        return new($"Listening on {server.Address}", blocks);
    }

    private static Block[] NextWithDemo(Uri address, ServerOptions options)
    {
        var isDemo = options.Population.Password == Population.DemoPassword;
        var setPassword = OperatingSystem.IsWindows()
            ? $"$env:TSB_PASSWORD='{Population.DemoPassword}'; "
            : $"TSB_PASSWORD={Population.DemoPassword} ";
        var account =
            $"--client-id {Population.DemoClient} --redirect-uri "
            + $"{RealmClient.LoopbackRedirect} --user {Population.DemoUser}";
        return
        [
            new Paragraph(
                "Leave it running, and diagnose a login from another "
                    + $"terminal{(isDemo ? "" : ", with your password in TSB_PASSWORD")}:"
            ),
            new Code(
                "sh",
                $"{(isDemo ? setPassword : "")}tsb diagnose {address} {account} --user-password-env TSB_PASSWORD"
            ),
        ];
    }

    private static Block[] NextWithRealm(Uri address, string realm) =>
        [
            new Paragraph(
                "Leave it running. From another terminal, load it, if the realm file has plain passwords. "
                    + "Or diagnose a login, with a clientId, one of its redirectUris and a username from that file:"
            ),
            new Code(
                "sh",
                $"tsb load {address} --realm {ShellWord.Quote(realm)}\n"
                    + $"tsb diagnose {address} --client-id CLIENT --redirect-uri URI --user USER"
            ),
        ];
}
