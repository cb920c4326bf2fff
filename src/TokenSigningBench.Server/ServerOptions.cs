using System.Net;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Server;

/// <summary>The reference server's settings. Each changes one thing from a healthy set-up.</summary>
public sealed record ServerOptions
{
    public IPEndPoint Listen { get; init; } = new(IPAddress.Loopback, 0);

    /// <summary>Loads the signing key. Null for one that the server makes for the algorithm.</summary>
    public Func<SigningKey>? Key { get; init; }

    /// <summary>Null for the one that suits the key.</summary>
    public SigningAlgorithm? Algorithm { get; init; }

    public bool ReloadKey { get; init; }

    public TokenEncryption Encryption { get; init; }

    public HashSetting Hash { get; init; } = ServerDefaults.AspNetCoreIdentity;

    public HashSetting ClientSecretHash { get; init; } = ServerDefaults.ClientSecret;

    public Hasher Hasher { get; init; }

    public TimeSpan StoreDelay { get; init; }

    /// <summary>Where the database is; null for a temporary one.</summary>
    public string? Database { get; init; }

    public string? DatabasePassword { get; init; }

    /// <summary>The directory that checks passwords, in place of the database.</summary>
    public Uri? Ldap { get; init; }

    /// <summary>Refresh tokens are kept whole in the database, and last a year.</summary>
    public bool OfflineTokens { get; init; }

    public Population Population { get; init; } = new();
}

public enum TokenEncryption
{
    /// <summary>RSA-OAEP with an RSA-2048 key, as with OpenIddict's development certificate.</summary>
    Rsa,

    /// <summary>AES key wrap, which needs no private-key operation.</summary>
    Symmetric,

    /// <summary>
    /// Access tokens are only signed. OpenIddict always encrypts codes and refresh tokens, here by AES key wrap.
    /// </summary>
    None,
}

/// <summary>Who can log in: a realm's users and clients, or the demo ones and some numbered ones.</summary>
public sealed record Population
{
    public const string DemoUser = "demo",
        DemoPassword = "demo-password";
    public const string DemoClient = "demo",
        DemoApi = "demo-api",
        DemoSecret = "demo-secret";

    public string? RealmPath { get; init; }

    public int Users { get; init; }

    public int Clients { get; init; }

    public string Password { get; init; } = DemoPassword;

    public string ClientSecret { get; init; } = DemoSecret;

    public bool UsesDemoSecrets => RealmPath is null && (Password == DemoPassword || ClientSecret == DemoSecret);
}
