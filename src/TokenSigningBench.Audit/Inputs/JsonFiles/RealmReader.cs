using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>A Keycloak export: a realm, a file of its users, or one user.</summary>
internal static class RealmReader
{
    private const string DefaultRsaAlgorithm = "RS256";

    private static readonly string[] MaterialSettings =
    [
        "certificate",
        "privateKey",
        "ecdsaPrivateKey",
        "ecdsaPublicKey",
        "eddsaPrivateKey",
        "eddsaPublicKey",
    ];
    private static readonly string[] RealmSettings =
    [
        "components",
        "keycloakVersion",
        "passwordPolicy",
        "defaultSignatureAlgorithm",
        "enabled",
        "clients",
    ];
    private static readonly ServerClue Clue = new(KeycloakProfile.Instance, "there is a realm export");

    public static bool TryRead(JsonElement json, InputContents contents)
    {
        if (
            json.Member("credentials").ValueKind == JsonValueKind.Array
            && (json.Text("username") ?? json.Text("id")) is not null
        )
        {
            ReadUser(json, contents);
            return true;
        }

        var isRealm = RealmSettings.Any(setting => json.Member(setting).ValueKind != JsonValueKind.Undefined);
        var users = json.Member("users").Items().Concat(json.Member("federatedUsers").Items());
        if (json.Text("realm") is not { } name || !(isRealm || users.Any()))
            return false;

        contents.Clues.Add(Clue);
        foreach (var user in users)
            ReadUser(user, contents);
        if (isRealm)
            ReadRealm(Format.Shorten(name), json, contents);
        return true;
    }

    private static void ReadRealm(string name, JsonElement realm, InputContents contents)
    {
        var lists = contents.RealmLists;
        contents.RealmLists = new();
        lists.AddRoles(realm.Member("roles"));
        foreach (var client in realm.Member("clients").Items())
            lists.AddClient(client);

        var realmAlgorithm = realm.Text("defaultSignatureAlgorithm") is [_, ..] named
            ? Format.Shorten(named)
            : DefaultRsaAlgorithm;
        var overrides = lists.Overrides(realmAlgorithm);
        var algorithm = overrides?.Assumed ?? realmAlgorithm;
        var isSignerOutside = ReadKeys(realm, algorithm, contents);
        var userStores = realm.Member("components").Member("org.keycloak.storage.UserStorageProvider").Items();
        contents.Realms.Add(
            KeycloakPasswords.Policy(name, realm.Text("keycloakVersion"), realm.Text("passwordPolicy")) with
            {
                OutsideSignerAlgorithm = isSignerOutside ? algorithm : null,
                ClientAlgorithms = overrides,
                FederatesLdap = userStores.Any(store =>
                    store.Text("providerId") == "ldap" && store.Member("config").Text("enabled") != "false"
                ),
                CompositeRoles = lists.CompositeRoles,
            }
        );
    }

    private static void ReadUser(JsonElement user, InputContents contents)
    {
        foreach (
            var credential in user.Member("credentials")
                .Items()
                .Where(credential => credential.Text("type") == "password")
        )
        {
            contents.Clues.Add(Clue);
            if (KeycloakPasswords.Stored(credential) is { } stored)
            {
                contents.Add(stored.Setting);
            }
            else if (credential.Text("value") is not null)
            {
                contents.Note(
                    "Some users have plain passwords, which Keycloak hashes by the policy when it imports them."
                );
            }
            else
            {
                contents.AddUnread(1, []);
            }
        }
    }

    // Tokens are signed by the active key of their algorithm that has the highest priority, then the first id
    // (DefaultKeyManager.java). Returns whether that key is kept outside the export.
    private static bool ReadKeys(JsonElement realm, string wanted, InputContents contents)
    {
        var (signerFound, isSignerOutside) = (false, false);
        var providers = realm.Member("components").Member("org.keycloak.keys.KeyProvider").Items();
        foreach (
            var provider in providers
                .OrderByDescending(Priority)
                .ThenBy(provider => provider.Text("id"), StringComparer.Ordinal)
        )
        {
            contents.Try(() => ReadKey(provider.Text("providerId") ?? "", provider.Member("config")));
        }
        return isSignerOutside;

        void ReadKey(string kind, JsonElement config)
        {
            if (config.Text("enabled") == "false" || kind.StartsWith("aes", StringComparison.Ordinal))
                return;

            var forms = Forms(kind, config, contents);
            var encrypts =
                kind.Contains("enc", StringComparison.Ordinal)
                || kind.StartsWith("ecdh", StringComparison.Ordinal)
                || config.Text("keyUse")?.ToUpperInvariant() == "ENC";
            var use = encrypts ? FoundKey.ForEncryption : FoundKey.ForSigning;
            var usual = forms is [var first, ..] ? DefaultAlgorithm(first.Spec) : DefaultRsaAlgorithm;
            var algorithm = config.Text("algorithm") ?? (encrypts ? null : usual);
            var signs = !signerFound && !encrypts && algorithm == wanted && config.Text("active") != "false";
            signerFound |= signs;
            isSignerOutside |= signs && forms.Count == 0;
            if (forms.Count == 0)
            {
                contents.Note(
                    "One of its keys is kept outside the export, which does not show its size. The realm's JWKS does."
                );
            }
            foreach (var form in forms)
                contents.Add(form.Named(null, algorithm) with { Use = use, Signs = signs });
        }
    }

    private static long Priority(JsonElement provider) =>
        long.TryParse(provider.Member("config").Text("priority"), CultureInfo.InvariantCulture, out var priority)
            ? priority
            : 0;

    private static string DefaultAlgorithm(KeySpec key) =>
        key.Type == KeyTypes.Okp ? "EdDSA" : SigningAlgorithms.For(key).Name;

    // A partial export has the settings but no material, or asterisks in its place. Empty for a key that is kept
    // elsewhere.
    private static List<FoundKey> Forms(string kind, JsonElement config, InputContents contents)
    {
        var material = MaterialSettings
            .Select(setting => Base64Text.Decode(StripPem(config.Text(setting))))
            .OfType<byte[]>()
            .Where(der => der.Length > 0);
        if (material.SelectMany(der => DerReader.Keys(der, contents)).ToList() is [_, ..] found)
            return found;

        var secret = Base64Text.Decode(config.Text("secret"));
        var bits = config.Number("keySize") ?? 2048;
        var curve = config.Text("ecdsaEllipticCurveKey") ?? config.Text("ecdhEllipticCurveKey") ?? "P-256";
        var spec = kind switch
        {
            "rsa-generated" or "rsa-enc-generated" when bits is >= 256 and <= KeySpec.MaximumRsaBits => KeySpec.Rsa(
                bits
            ),
            "ecdsa-generated" or "ecdh-generated" => KeyMaterial.Curve(curve),
            "eddsa-generated" => KeyMaterial.Curve(config.Text("eddsaEllipticCurveKey") ?? "Ed25519"),
            "hmac-generated" => KeySpec.Symmetric(
                8 * Math.Clamp(secret?.Length ?? config.Number("secretSize") ?? 64, 1, 4096)
            ),
            _ => null,
        };
        return spec is null ? [] : [new(spec) { HasPrivateKey = secret is not null }];
    }

    private static string? StripPem(string? text) => text?.Split("-----") is [_, _, var body, ..] ? body : text;
}
