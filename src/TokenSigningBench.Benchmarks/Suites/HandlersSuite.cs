using System.Buffers.Text;
using System.Text;
using Microsoft.IdentityModel.JsonWebTokens;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class HandlersSuite
{
    private static readonly Handler[] Handlers =
    [
        new(CaseNames.BareSignature, "Bare signature", Bare),
        new(CaseNames.ModernHandler, "JsonWebTokenHandler", WithJsonWebTokenHandler),
        new(CaseNames.LegacyHandler, "JwtSecurityTokenHandler", WithJwtSecurityTokenHandler),
    ];

    public static Suite Suite { get; } =
        new(
            SuiteNames.Handlers,
            "The two token handlers and the bare signature, by payload size",
            Cases,
            nameof(SuiteOptions.PayloadBytes)
        );

    // A plain id_token, one with roles, and one near the size at which headers start to be refused.
    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        from signer in new[] { Signer.Usual, Signer.Cheap }
        from bytes in options.PayloadBytes ?? [512, 2048, 8192]
        from handler in Handlers
        let work = signer.Work with
        {
            Implementation = handler.Id,
            Library = handler.Name,
            PayloadBytes = bytes,
        }
        select signer.Variant(
            $"{Suite.Name}/{handler.Id}/{signer.Algorithm}/{signer.Algorithm.DefaultKey.Name}/{bytes}",
            work,
            credentials => handler.Prepare(credentials, IdToken.PayloadOfSize(bytes))
        );

    private static Operation WithJwtSecurityTokenHandler(SigningCredentials credentials, string payload) =>
        Signer.Checked(IdToken.Signer(credentials, payload), credentials, payload);

    // As Duende calls it: with the payload already serialised.
    private static Operation WithJsonWebTokenHandler(SigningCredentials credentials, string payload)
    {
        var handler = new JsonWebTokenHandler { SetDefaultTimesOnTokenCreation = false };
        return Signer.Checked(() => handler.CreateToken(payload, credentials), credentials, payload);
    }

    private static Operation Bare(SigningCredentials credentials, string payload)
    {
        var token = IdToken.Signer(credentials, payload)();
        var signed = token[..token.LastIndexOf('.')];
        var input = Encoding.ASCII.GetBytes(signed);
        var provider = credentials.Key.CryptoProviderFactory.CreateForSigning(credentials.Key, credentials.Algorithm);
        IdToken.Check($"{signed}.{Base64Url.EncodeToString(provider.Sign(input))}", credentials, payload);
        return new(() => provider.Sign(input)) { TokenBytes = token.Length };
    }

    private sealed record Handler(string Id, string Name, Func<SigningCredentials, string, Operation> Prepare);
}
