using System.IdentityModel.Tokens.Jwt;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Client;

/// <summary>
/// The private key with which a client proves itself by <c>private_key_jwt</c> (RFC 7523, section 2.2).
/// </summary>
public sealed class ClientKey : IDisposable
{
    public const string AssertionType = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";

    private static readonly TimeSpan Lifetime = TimeSpan.FromMinutes(1);

    private readonly SigningKey _key;
    private readonly SigningCredentials _credentials;
    private readonly string? _keyId;

    private ClientKey(SigningKey key, SigningAlgorithm algorithm, string? keyId) =>
        (_key, _credentials, _keyId) = (key, algorithm.Credentials(key), keyId);

    /// <param name="keyId">With <paramref name="algorithmName"/>, replaces what the file says.</param>
    public static ClientKey From(InputContents file, string? keyId, string? algorithmName)
    {
        var summary = file.Summarise();
        var keys = KeyMerger
            .Merge([.. file.Keys], [])
            .Where(key => key.Load is not null && key.Spec.Type is KeyTypes.Rsa or KeyTypes.Ec);
        if (keys.ToList() is not [{ Load: { } load } found])
        {
            var why = summary.Error ?? "Give the client's own, as PEM, PFX or JWK.";
            throw new InputException($"The client's key file must hold exactly one RSA or ECDSA private key. {why}");
        }

        if (found.Spec is { Type: KeyTypes.Rsa, Bits: < KeySpec.MinimumRsaBits })
        {
            throw new InputException(
                $"The client's key is {found.Spec}, and RFC 7518 demands 2048 bits. Register a larger one."
            );
        }

        var name = algorithmName ?? found.Algorithms.ElementAtOrDefault(0);
        var algorithm = name is null ? SigningAlgorithms.For(found.Spec) : SigningAlgorithms.Get(name);
        return algorithm.Accepts(found.Spec)
            ? new(load(), algorithm, keyId ?? found.KeyIds.ElementAtOrDefault(0))
            : throw new InputException(
                $"{algorithm} cannot sign with the client's {found.Spec} key. Use {SigningAlgorithms.For(found.Spec)}."
            );
    }

    /// <summary>A new assertion, good for one request.</summary>
    /// <param name="type">Its <c>typ</c> header.</param>
    public string Assert(string clientId, string audience, string type)
    {
        var header = new JwtHeader(_credentials, null, type);
        if (_keyId is not null)
            header[JwtHeaderParameterNames.Kid] = _keyId;

        var now = DateTime.UtcNow;
        var claims = new JwtPayload(clientId, audience, null, notBefore: null, now + Lifetime, issuedAt: now)
        {
            [JwtRegisteredClaimNames.Sub] = clientId,
            [JwtRegisteredClaimNames.Jti] = Guid.NewGuid().ToString("N"),
        };
        return new JwtSecurityTokenHandler().WriteToken(new JwtSecurityToken(header, claims));
    }

    public void Dispose() => _key.Dispose();
}
