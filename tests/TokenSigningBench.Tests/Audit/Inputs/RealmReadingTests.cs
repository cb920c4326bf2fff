using System.Text.Json;
using TokenSigningBench.Diagnostics;
using TokenSigningBench.Tests.Audit.Rules;

namespace TokenSigningBench.Tests.Audit.Inputs;

public sealed class RealmReadingTests
{
    public const string Yaml = """
        kind: Namespace
        ---
        kind: KeycloakRealmImport
        spec:
          realm:
            realm: shop
            passwordPolicy: hashAlgorithm(argon2) and hashIterations(1)
            components:
              org.keycloak.keys.KeyProvider:
                - providerId: rsa-generated
                  config: &usual { priority: [100], keySize: ["3072"] }
                - providerId: rsa-generated
                  config: { priority: [1793000000000], <<: *usual }
            users:
              - username: a
                credentials:
                  - type: otp
                  - &password
                    type: password
                    secretData: '{"value":"AAAAAAAAAAAAAAAAAAAAAA=="}'
                    credentialData: '{"hashIterations":600000,"algorithm":"pbkdf2-sha256"}'
              - { username: b, credentials: [*password] }
        """;

    private const string Rsa2048 = """{"id":"b","providerId":"rsa-generated","config":{"priority":["100"]}}""";

    [Fact]
    public void The_operators_yaml_is_a_realm()
    {
        var setup = Samples.Read(Yaml);

        Assert.Equal([(3072, true), (3072, false)], setup.Keys.Select(key => (key.Spec.Bits, key.Signs == true)));
        Assert.Equal((2, 1), (setup.Hashes.Values.Single(), setup.Realms.Single().Policy!.Iterations));
        Assert.Equal(
            ["weak-password-hash", "argon2-rehash-at-every-login", "policy-differs-from-hashes"],
            Ids(RuleTests.Diagnose(new(setup)))
        );
    }

    [Fact]
    public void Yaml_past_a_limit_is_refused_by_name()
    {
        var doubling = Enumerable.Range(1, 40).Select(i => $"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n");

        Assert.Contains("aliases expand to more than 16 MiB", Error($"a0: &a0 x\n{string.Concat(doubling)}"));
        Assert.Contains("deeper than 64", Error($"a: {new string('[', 100)}{new string(']', 100)}"));
        Assert.Contains("line 2 is not valid YAML", Error("a: &a [*a]"));

        static string? Error(string yaml) => Samples.Read($"kind: KeycloakRealmImport\n{yaml}").Inputs[0].Error;
    }

    [Theory]
    [InlineData(100, 100)]
    [InlineData(101, 5)]
    public void Argon2_takes_the_policys_passes_up_to_100(int named, int used) =>
        Assert.Equal(
            used,
            Samples
                .Read(Realm("", $"\"passwordPolicy\":\"hashAlgorithm(argon2) and hashIterations({named})\""))
                .Realms[0]
                .Policy!.Iterations
        );

    [Theory]
    [InlineData("c", "2147483648", 3072)]
    [InlineData("a", "100", 3072)]
    [InlineData("c", "100", 2048)]
    public void The_highest_priority_signs_and_then_the_first_id(string id, string priority, int bits)
    {
        var other = JsonSerializer.Serialize(
            new
            {
                id,
                providerId = "rsa-generated",
                config = new { priority, keySize = 3072 },
            }
        );

        Assert.Equal(bits, Diagnose(Realm($"{Rsa2048},{other}")).Keys.Single(key => key.Signs).Bits);
    }

    [Theory]
    [InlineData("account", 1, "PS512")]
    [InlineData("other", 1, "RS256")]
    [InlineData("account", 30_000, "PS512")]
    public void The_clients_algorithm_signs_if_all_agree(string plainClient, int overriding, string algorithm)
    {
        const string Pss = """{"providerId":"rsa-generated","config":{"algorithm":["PS512"]}}""";
        const string Client =
            """{"clientId":"shop","protocol":"openid-connect","attributes":{"id.token.signed.response.alg":"PS512","access.token.signed.response.alg":"PS512"}},""";

        var result = Diagnose(
            Realm(
                $"{Rsa2048},{Pss}",
                $$""" "clients":[{{string.Concat(Enumerable.Repeat(Client, overriding))}}{"clientId":"{{plainClient}}"}]"""
            )
        );

        Assert.Equal(algorithm, result.Keys.Single(key => key.Signs).Algorithm);
        Assert.Contains("client-overrides-algorithm", Ids(result));
    }

    [Fact]
    public void A_signer_in_a_keystore_is_known_only_from_the_jwks()
    {
        var realm = Realm(Rsa2048 + """,{"providerId":"java-keystore","config":{"priority":["200"]}}""");

        Assert.DoesNotContain(Diagnose(realm).Keys, key => key.Signs);
        Assert.Contains("signing-key-not-in-export", Ids(Diagnose(realm)));
        Assert.Equal(
            "kept",
            Diagnose(realm, Samples.Jwks(2048, "old"), Samples.Jwks(3072, "kept")).Keys.Single(key => key.Signs).Kid
        );
    }

    [Theory]
    [InlineData(999, false)]
    [InlineData(1000, true)]
    [InlineData(50_000, true)]
    public void Composite_roles_are_counted_at_any_size(int roles, bool isMany)
    {
        var list = string.Join(
            ',',
            Enumerable.Repeat(
                """{"name":"r","composite":true,"composites":{"realm":["a","b"]},"description":"Some words about it"}""",
                roles
            )
        );
        var setup = Samples.Read(
            Realm(
                Rsa2048,
                "\"roles\":{\"realm\":[{\"name\":\"plain\",\"composite\":false}],\"client\":{\"shop\":[" + list + "]}}"
            )
        );

        Assert.Equal(
            (roles, isMany),
            (setup.Realms[0].CompositeRoles, Ids(RuleTests.Diagnose(new(setup))).Contains("many-composite-roles"))
        );
    }

    [Theory]
    [InlineData(
        """{"realm":"a","components":{"org.keycloak.storage.UserStorageProvider":[{"providerId":"ldap"}]}}""",
        "ldap-federation"
    )]
    [InlineData("""{"realm":"a","passwordPolicy":"hashAlgorithm(bcrypt)"}""", "bcrypt-length-limit bcrypt-provider")]
    [InlineData("""{"realm":"a","keycloakVersion":"24.0.5"}""", "keycloak-24-default-hash")]
    [InlineData("""{"realm":"a","keycloakVersion":"26.0.0"}""", "")]
    public void What_may_explain_the_time_is_named(string realm, string ids) =>
        Assert.Equal(ids, string.Join(' ', Ids(Diagnose(realm)).Except(["no-stored-hashes"])));

    private static string Realm(string keyProviders, string more = "\"enabled\":true") =>
        $$"""{"realm":"shop","components":{"org.keycloak.keys.KeyProvider":[{{keyProviders}}]},{{more}} }""";

    private static DiagnosisResult Diagnose(params string[] inputs) => RuleTests.Diagnose(new(Samples.Read(inputs)));

    private static List<string> Ids(DiagnosisResult result) => [.. result.Findings.Select(finding => finding.Id)];
}
