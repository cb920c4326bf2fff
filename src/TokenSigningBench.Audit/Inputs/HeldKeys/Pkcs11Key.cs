using System.Security.Cryptography;
using Net.Pkcs11Interop.Common;
using Net.Pkcs11Interop.HighLevelAPI;
using Net.Pkcs11Interop.HighLevelAPI.MechanismParams;
using Org.BouncyCastle.Asn1;
using TokenSigningBench.Audit.Inputs.Der;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs.HeldKeys;

/// <summary>A private key on a token, named by a PKCS #11 URI (RFC 7512).</summary>
internal sealed class Pkcs11Key(Pkcs11Token token, IObjectHandle handle)
{
    public const string Scheme = "pkcs11:";

    /// <summary>
    /// Without its query, where a PIN may stand, and with no attribute that a mistyped PIN could be in.
    /// </summary>
    public static string NameOf(string uri) =>
        Scheme
        + string.Join(
            ';',
            uri[Scheme.Length..]
                .Split('?')[0]
                .Split(';')
                .Where(part => part.Split('=')[0] is "token" or "object" or "id")
        );

    public static FoundKey Read(string text, PasswordSource passwords)
    {
        if (
            text.Contains("pin-value", StringComparison.OrdinalIgnoreCase)
            || text.Contains("pin-source", StringComparison.OrdinalIgnoreCase)
        )
        {
            throw new InputException(
                "A PIN in the URI is refused, as process lists show it. "
                    + "Use --password-env NAME or --password-file PATH."
            );
        }

        try
        {
            var uri = new Pkcs11Uri(text, checkLengths: false);
            var token = Pkcs11Token.Open(uri, passwords);
            return token.Use(session => Find(token, session, uri));
        }
        catch (Pkcs11UriException)
        {
            throw new InputException(
                "It is no PKCS #11 URI. Write it as 'pkcs11:token=LABEL;object=LABEL?module-path=PATH', in quotes."
            );
        }
        catch (UnmanagedException)
        {
            throw new InputException(
                "Its module-path cannot be loaded. Name the token's PKCS #11 library for this system."
            );
        }
        catch (Pkcs11Exception error)
        {
            throw new InputException(
                error.RV is CKR.CKR_PIN_INCORRECT or CKR.CKR_PIN_LEN_RANGE
                    ? "The PIN is wrong. It was tried once, as tokens lock after a few tries."
                    : $"The token answered {error.Method} with {error.RV}."
            );
        }
    }

    public byte[] Sign(CKM kind, byte[] data, IMechanismParams? parameters = null)
    {
        var mechanisms = Pkcs11Token.Factories.MechanismFactory;
        using var mechanism = parameters is null ? mechanisms.Create(kind) : mechanisms.Create(kind, parameters);
        try
        {
            return token.Use(session => session.Sign(mechanism, handle, data));
        }
        catch (Pkcs11Exception error)
        {
            throw new MeasurementException(
                $"The token would not sign: it answered {error.Method} with {error.RV}.",
                error
            );
        }
    }

    private static FoundKey Find(Pkcs11Token token, ISession session, Pkcs11Uri uri)
    {
        var attributes = Pkcs11Token.Factories.ObjectAttributeFactory;
        List<IObjectHandle> Objects(CKO kind, string? label, byte[]? id) =>
            session.FindAllObjects([
                attributes.Create(CKA.CKA_CLASS, kind),
                .. label is null ? [] : new[] { attributes.Create(CKA.CKA_LABEL, label) },
                .. id is null or [] ? [] : new[] { attributes.Create(CKA.CKA_ID, id) },
            ]);
        byte[]? Value(IObjectHandle? of, CKA name) =>
            of is not null && session.GetAttributeValue(of, [name]) is [{ CannotBeRead: false } value]
                ? value.GetValueAsByteArray()
                : null;

        var matches = Objects(CKO.CKO_PRIVATE_KEY, uri.Object, uri.Id);
        if (matches is not [var handle])
        {
            throw new InputException(
                $"It matches {Format.Count(matches.Count, "private key")}. Name one with object=LABEL or id=%01."
            );
        }

        // A key's other objects share its id. Only RSA's private key tells its own public half.
        var id = Value(handle, CKA.CKA_ID);
        IObjectHandle? Sibling(CKO kind) => Objects(kind, id is [_, ..] ? null : uri.Object, id).FirstOrDefault();
        var found = DerReader.Guard(() =>
            Value(Sibling(CKO.CKO_CERTIFICATE), CKA.CKA_VALUE) is { } certificate ? DerReader.Certificate(certificate)
            : Value(Sibling(CKO.CKO_PUBLIC_KEY), CKA.CKA_EC_POINT) is { } point
                ? EcKey(Value(handle, CKA.CKA_EC_PARAMS), point)
            : Value(handle, CKA.CKA_MODULUS) is { } modulus
                ? KeyMaterial.Rsa(modulus, Value(handle, CKA.CKA_PUBLIC_EXPONENT), [null])
            : throw new InputException(
                "The token has neither its public key nor its certificate. Add one, with the same id."
            )
        );

        var key = new Pkcs11Key(token, handle);
        SigningKey Load() =>
            found.Spec.Type == KeyTypes.Rsa
                ? SigningKey.From(
                    new TokenRsa(
                        key,
                        RSA.Create(new RSAParameters { Modulus = found.Public, Exponent = found.Exponent })
                    )
                )
                : SigningKey.From(new TokenEcdsa(key, KeyMaterial.Ecdsa(found.Spec, found.Public ?? [], secret: null)));

        return found.Spec.Type is KeyTypes.Rsa or KeyTypes.Ec
            ? found with
            {
                HasPrivateKey = true,
                Load = Load,
                Holder = KeyHolder.Token,
            }
            : throw new InputException($"It is an {found.Spec} key. On a token we can time RSA and ECDSA.");
    }

    private static FoundKey EcKey(byte[]? curve, byte[] point) =>
        new(KeyMaterial.Curve(DerObjectIdentifier.GetInstance(curve)))
        {
            Public = Asn1OctetString.GetInstance(point).GetOctets(),
        };
}
