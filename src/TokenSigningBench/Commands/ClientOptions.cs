using System.CommandLine;
using System.Web;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Output;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary>The client and user with which a command logs in to a live server.</summary>
internal sealed class ClientOptions
{
    private readonly Option<string> _clientId = Text("--client-id", "ID", "The client to log in with");
    private readonly Option<string> _redirectUri = Text(
        "--redirect-uri",
        "URI",
        "One of its registered redirect URIs. It is never fetched"
    );
    private readonly Option<string> _scope = Text("--scope", "SCOPES", "The scopes (default for a login: openid)");
    private readonly Option<string> _responseType = Text(
        "--response-type",
        "TYPE",
        "Such as 'code id_token' (default: code)"
    );
    private readonly Option<string> _responseMode = Text(
        "--response-mode",
        "MODE",
        "query, fragment or form_post (default: the server's)"
    );
    private readonly Option<string> _user = Text("--user", "NAME", "The user to log in as");
    private readonly Option<string> _userField = Text(
        "--user-field",
        "NAME",
        "The field for the user name (default: found; in JSON, the usual names)"
    );
    private readonly Option<string> _passwordField = Text(
        "--password-field",
        "NAME",
        "The field for the password (default: found; in JSON, password)"
    );
    private readonly Option<string[]> _allowOrigin = new("--allow-origin")
    {
        Description = "Another origin that may get credentials; repeatable",
        HelpName = "URL",
    };
    private readonly AuthorityOption _authority = new();
    private readonly SecretOptions _password;
    private readonly SecretOptions _secret;
    private readonly SecretOptions _totp;
    private readonly SecretOptions _cookie;

    /// <summary>For a command that makes logins at once from here.</summary>
    public Option<string> Accounts { get; } =
        Text(
            "--accounts",
            "FILE",
            "In place of --user, a CSV or realm file of users with passwords, so that logins at once share none"
        );

    public ClientOptions(Command command)
    {
        Array.ForEach([_clientId, _redirectUri, _user], command.Add);
        _password = new(command, "user-password", "the user's password");
        _totp = new(command, "totp-secret", "the key of the user's authenticator app");
        _secret = new(command, "client-secret", "the client's secret");
        _cookie = new(command, "cookie", "a browser's Cookie header, in place of a password");
        Array.ForEach<Option>(
            [_scope, _responseType, _responseMode, _userField, _passwordField, _allowOrigin, _authority],
            command.Add
        );
    }

    public bool NamesClient(ParseResult parsed) =>
        (parsed.GetValue(_clientId) ?? parsed.GetValue(_user) ?? parsed.GetValue(Accounts)) is not null;

    public string? ClientId(ParseResult parsed) => parsed.GetValue(_clientId);

    /// <summary>The private CA in PEM, whichever form it was given in.</summary>
    public string? AuthorityPem(ParseResult parsed) => _authority.Read(parsed)?.ExportCertificatePems();

    public Func<TimedHttpClient> Connector(ParseResult parsed, TimeSpan? limit = null)
    {
        var authorities = _authority.Read(parsed);
        return () => new TimedHttpClient(authorities, limit);
    }

    /// <summary>
    /// Null if there is nobody to log in as. A pasted authorize address supplies what the options leave out.
    /// </summary>
    /// <param name="fileClient">With <paramref name="fileUser"/>, supplies what is still missing.</param>
    public LoginSettings? Read(
        ParseResult parsed,
        Uri address,
        Terminal terminal,
        RealmClient? fileClient = null,
        RealmUser? fileUser = null,
        ClientProtocol? protocol = null,
        bool isLoad = false
    )
    {
        protocol ??= new();
        var accounts = ReadAccounts(parsed);
        fileUser ??= accounts.ElementAtOrDefault(0);
        var pasted = HttpUtility.ParseQueryString(address.Query);
        if (pasted["ReturnUrl"]?.Split('?', 2) is [_, var inner])
            pasted = HttpUtility.ParseQueryString(inner);
        string? Value(Option<string> option) => parsed.GetValue(option) ?? pasted[option.Name[2..].Replace('-', '_')];

        var user = parsed.GetValue(_user) ?? fileUser?.Name;
        var password =
            parsed.GetValue(_user) is null && fileUser is not null ? fileUser.Password : _password.Read(parsed);
        var secret = _secret.Read(parsed) ?? fileClient?.Secret;
        var cookie = _cookie.Read(parsed);
        if ((user ?? password ?? secret ?? cookie) is null && protocol.Key is null)
        {
            var ways = $"--user and {_password.Usage}, or {_secret.Usage}";
            return ClientId(parsed) is null && !Flows.IsPlain(protocol.Flow)
                ? null
                : throw new InputException($"There is nothing to log in with. Give {ways}.");
        }

        if (user is not null && cookie is not null)
            throw new InputException("A cookie stands in for a login, so it excludes --user. Give one.");
        if (password is not null && user is null)
            throw new InputException("There is a password but no --user. Name the user.");

        if (secret is not null && protocol.Key is not null)
            throw new InputException("A client proves itself with a secret or with --client-key, not both. Give one.");
        if (protocol.UsesPasswordGrant && user is null)
            throw new InputException("--flow password sends a user's password, so it needs --user. Name the user.");

        var totp = _totp.Read(parsed);
        if (totp is not null && (user is null || protocol.UsesPasswordGrant))
            throw new InputException("A TOTP secret is for --user at a login form or with --flow json. Leave it out.");

        var id = Value(_clientId) ?? fileClient?.Id;
        if (cookie is not null && id is null)
        {
            throw new InputException(
                "A cookie can time only OpenID Connect's authorize, which needs --client-id and --redirect-uri. "
                    + LoginSettings.WithoutUs
            );
        }

        // With a client, JSON is only how the password travels, and the flow is the client's.
        var isScripted = protocol.Flow == Flows.Json && id is not null && user is not null;
        protocol = isScripted ? protocol with { Flow = null } : protocol;
        var isPlain = Flows.IsPlain(protocol.Flow) || (id is null && user is not null && protocol.Flow is null);
        Option[] forClients = [_clientId, _redirectUri, _scope, _responseType, _responseMode];
        if (
            isPlain
            && (
                user is null
                || secret is not null
                || protocol.Key is not null
                || protocol.Pushes
                || forClients.Any(parsed.WasGiven)
            )
        )
        {
            throw new InputException(
                Flows.IsPlain(protocol.Flow)
                    ? $"--flow {protocol.Flow} logs in with --user and a password alone. "
                        + "Leave out the options of a client."
                    : "There is no --client-id. Name the client to log in with, "
                        + "or leave out its other options to use the application's own form."
            );
        }

        if (
            (isScripted || protocol.Flow == Flows.Json)
            && parsed.GetValue(_userField) == (parsed.GetValue(_passwordField) ?? PlainLogin.PasswordField)
        )
        {
            throw new InputException("--user-field and --password-field name the same field. Give each its own.");
        }

        var logsIn = (user is not null || cookie is not null) && !protocol.UsesPasswordGrant && !isPlain;
        if (protocol.Pushes && !logsIn)
        {
            throw new InputException(
                "--par pushes the request of a browser's login, and this flow has none. "
                    + "Leave it out, or log in with --user and no --flow."
            );
        }

        var redirectUri = Value(_redirectUri) ?? fileClient?.RedirectUris.ElementAtOrDefault(0) ?? "";
        if (logsIn && !(redirectUri.Contains(':') && Uri.IsWellFormedUriString(redirectUri, UriKind.Absolute)))
        {
            throw new InputException(
                "A login needs --redirect-uri: an absolute URI that is registered for the client."
            );
        }

        var allowed = (parsed.GetValue(_allowOrigin) ?? []).Select(origin =>
            Trust.ParseHttp(_allowOrigin.Name, origin)
        );
        var trust = new Trust([address, .. allowed]);
        trust.Require(address);

        if (id is null && !isPlain)
            throw new InputException("There is no --client-id. Name the client to log in with.");
        var responseType = Flows.Parse(Value(_responseType) ?? "code");
        if (responseType is Scenarios.Refresh or Scenarios.ClientCredentials)
            throw new InputException("--response-type must be made of code, id_token and token.");
        password ??= user is null ? null : terminal.AskSecret?.Invoke($"Password for {user}:");
        if (user is not null && password is null)
            throw new InputException($"--user needs a password. Give {_password.Usage}.");

        var login = new LoginSettings
        {
            Trust = trust,
            PlainAddress = isPlain ? address : null,
            ClientId = id ?? "",
            ClientSecret = secret,
            Protocol = protocol,
            RedirectUri = logsIn ? redirectUri : null,
            Scope = Value(_scope),
            ResponseType = responseType,
            ResponseMode = Value(_responseMode),
            User = user,
            Password = password,
            Accounts = accounts,
            Cookie = cookie,
            Codes = totp is null ? null : new(totp, terminal.Note),
            ScriptAddress = isScripted ? address : null,
            IsLoad = isLoad,
            UserField = parsed.GetValue(_userField),
            PasswordField = parsed.GetValue(_passwordField),
        };
        return protocol.Flow is null || protocol.Flow == login.Flow
            ? login
            : throw new InputException(
                $"--flow has no effect on this login, whose flow is '{login.Flow}'. "
                    + "Leave it out, or set --response-type."
            );
    }

    private IReadOnlyList<RealmUser> ReadAccounts(ParseResult parsed)
    {
        if (parsed.GetValue(Accounts) is not { } path)
            return [];

        parsed.RefuseUnused([_user], "beside --accounts");
        var users = Invocation.Interruptibly(parsed, token => AccountFile.Read(path, token)).Users;
        return users.Count > 0
            ? users
            : throw new InputException($"--accounts '{path}' has no user with a plain password.");
    }
}
