using System.Text;
using System.Text.Json;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Tests.Audit.Rules;

namespace TokenSigningBench.Tests.Audit.Inputs;

public sealed class KeyReadingTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("pkcs12 -export -in CERT -inkey KEY -passout PASS", true)]
    [InlineData("pkcs12 -export -in CERT -inkey KEY -passout PASS -legacy", true)]
    [InlineData("pkcs12 -export -in CERT -inkey KEY -passout pass: -legacy", true)]
    [InlineData("pkcs12 -export -in CERT -inkey KEY -passout pass: -macalg sha512 -keypbe AES-128-CBC", true)]
    [InlineData("pkcs12 -export -in CERT -inkey KEY -passout PASS -nomac -certpbe PBE-SHA1-3DES", true)]
    [InlineData("pkcs12 -export -in CERT -inkey KEY -passout pass: -keypbe NONE -certpbe NONE", true)]
    [InlineData("pkcs8 -topk8 -in KEY -passout PASS", true)]
    [InlineData("pkcs8 -topk8 -in KEY -passout PASS -v1 PBE-SHA1-3DES -outform DER", true)]
    [InlineData("rsa -in KEY -traditional -aes256 -passout PASS", true)]
    [InlineData("rsa -in KEY -traditional -des3 -passout PASS", true)]
    [InlineData("rsa -in KEY -traditional -outform DER", true)]
    [InlineData("rsa -in KEY -RSAPublicKey_out", false)]
    [InlineData("pkey -in KEY -pubout -outform DER", false)]
    [InlineData("x509 -in CERT -text", false)]
    [InlineData("x509 -in CERT -text -noout", false)]
    [InlineData("rsa -in KEY -text -noout", true)]
    [InlineData("pkey -in KEY -text_pub -noout", false)]
    [InlineData("x509 -in CERT -outform DER", false)]
    [InlineData("crl2pkcs7 -nocrl -certfile CERT", false)]
    [InlineData("crl2pkcs7 -nocrl -certfile CERT -outform DER", false)]
    public void Every_form_that_openssl_writes_is_the_same_key(string command, bool isPrivate)
    {
        var key = Assert.Single(Samples.Read([ByOpenSsl(command)]).Keys);

        Assert.Equal((Samples.Read(Samples.Jwks()).Keys[0].PublicId, isPrivate), (key.PublicId, key.HasPrivateKey));
    }

    [Theory]
    [InlineData("ecparam -genkey -name prime256v1", "ec-p256")]
    [InlineData("ecparam -genkey -name secp521r1 -noout -outform DER", "ec-p521")]
    [InlineData("ecparam -genkey -name secp256k1", "ec-secp256k1")]
    [InlineData("genpkey -algorithm ed25519 -outform DER", "ed25519")]
    public void Other_kinds_of_key_are_named(string command, string name)
    {
        var file = ByOpenSsl(command);

        Assert.Equal(name, Assert.Single(Samples.Read([file]).Keys).Spec.Name);
        Assert.Equal(name, Assert.Single(Samples.Read($"key: {Convert.ToBase64String(file)}\n").Keys).Spec.Name);
    }

    [Fact]
    public void Openssls_text_of_a_certificate_says_what_the_certificate_does()
    {
        var (fromText, fromDer) = (
            Read("x509 -in CERT -text -noout"),
            Samples.Read(File.ReadAllText(_temp["cert.pem"])).Keys[0].Certificate!
        );

        Assert.Equal(
            (fromDer.Hash, fromDer.NotAfter, fromDer.Usage),
            (fromText.Hash, fromText.NotAfter, fromText.Usage)
        );

        CertificateFacts Read(string command) => Assert.Single(Samples.Read([ByOpenSsl(command)]).Keys).Certificate!;
    }

    [Theory]
    [InlineData("pkey")]
    [InlineData("rsa -traditional")]
    [InlineData("rsa -text -noout")]
    public void A_key_with_three_primes_is_valid_and_gets_its_finding(string command)
    {
        Peer.OpenSsl("genrsa", "-primes", "3", "-out", _temp["three.pem"], "2048");
        var setup = Samples.Read(Peer.OpenSsl([.. command.Split(' '), "-in", _temp["three.pem"]]));

        Assert.Equal(
            (2048, true, 3),
            setup.Keys.Select(key => (key.Spec.Bits, key.HasPrivateKey, key.Primes)).Single()
        );
        Assert.Equal("multi-prime-rsa-key", Assert.Single(RuleTests.Diagnose(new(setup)).Findings).Id);
    }

    [Fact]
    public void Cut_off_unsupported_and_altered_are_three_messages()
    {
        var pfx = Samples.Pfx();
        byte[] altered = [.. pfx[..500], (byte)~pfx[500], .. pfx[501..]];

        Assert.Contains("cut off", Error(pfx[..900]));
        Assert.Contains(
            "unsupported cipher",
            Error(ByOpenSsl("pkcs12 -export -in CERT -inkey KEY -passout PASS -keypbe CAMELLIA-256-CBC"))
        );
        Assert.Contains("wrong password, or the file was altered", Error(altered));
        Assert.Contains("wrong password, or the file was altered", Error(pfx, "wrong"));
        Assert.Contains("needs a password", Error(pfx, null));
    }

    [Fact]
    public void A_key_or_token_reads_alike_however_it_was_saved()
    {
        foreach (
            var clean in new[]
            {
                Samples.PrivatePem(),
                Samples.Token(),
                Samples.Jwks(),
                Samples.DuendeKey(),
                StandInKeys.Create(2048).ToXmlString(includePrivateParameters: true),
                Convert.ToBase64String(Samples.Pfx(), Base64FormattingOptions.InsertLineBreaks),
            }
        )
        {
            string[] texts =
            [
                clean.ReplaceLineEndings("\r\n"),
                $"A title\n\n{clean}\n\nRegards",
                $"key: |\n    {clean.ReplaceLineEndings("\n    ")}\nnext: value",
                $"```\n{clean}\n```",
                JsonSerializer.Serialize(new { Signing = new { Key = clean } }),
                $"KEY={JsonSerializer.Serialize(clean)}",
                $"<add value=\"{System.Net.WebUtility.HtmlEncode(clean)}\" />",
                $"https://client.example/callback#value={Uri.EscapeDataString(clean)}&state=1",
            ];
            Encoding[] encodings = [Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode, Encoding.UTF32];
            var files = texts
                .Select(Encoding.UTF8.GetBytes)
                .Concat(encodings.Select(encoding => (byte[])[.. encoding.Preamble, .. encoding.GetBytes(clean)]))
                .Append(Encoding.UTF8.GetBytes(clean + "\0"));

            Assert.All(files, file => Assert.Equal(Describe(Samples.Read(clean)), Describe(Samples.Read([file]))));
        }
    }

    [Fact]
    public void A_jwks_private_numbers_load_however_they_are_padded()
    {
        var jwk = JsonWebKeyConverter.ConvertFromRSASecurityKey(new(StandInKeys.Create(2048).ExportParameters(true)));
        var text = JsonSerializer.Serialize(
            new
            {
                kty = "RSA",
                n = jwk.N,
                e = jwk.E,
                d = "AAAA" + jwk.D,
                p = jwk.P,
                q = jwk.Q,
                dp = jwk.DP,
                dq = jwk.DQ,
                qi = jwk.QI,
            }
        );

        var key = Assert.Single(Samples.Read(text, Samples.PrivatePem()).Keys);

        Assert.NotNull(Assert.Single(Samples.Read(text).Keys).Load);
        Assert.Equal(2048, key.Spec.Bits);
    }

    [Theory]
    [InlineData(20)]
    [InlineData(64)]
    [InlineData(76)]
    public void A_wrapped_tokens_signature_gives_the_key_size(int width)
    {
        var wrapped = string.Join('\n', Samples.Token(4096).Chunk(width).Select(line => new string(line)));
        var setup = Samples.Read($"{wrapped}\n{Samples.Token(2048)}\nThanks\n");

        Assert.Equal([4096, 2048], setup.Keys.Select(key => key.Spec.Bits));
        Assert.Contains("wrapped lines", setup.Inputs[0].Normalised);
    }

    [Theory]
    [InlineData("", "empty")]
    [InlineData("eyJhbGciOiJSU0EtT0FFUCIsImVuYyI6IkEyNTZHQ00ifQ.AAAA.AAAA.AAAA.AAAA", "encrypted token")]
    [InlineData("eyJhbGciOiJSUzI1NiJ9.e30.AAAAAAAA", "cut off")]
    [InlineData("eyJhbGciOiJub25lIn0.e30.", "unsigned")]
    [InlineData("""{"Data":"CfDJ8","DataProtected":true}""", "JWKS")]
    [InlineData("""{"keys":[{"kty":"RSA","n":"AAA""", "cut off")]
    [InlineData("-----BEGIN CERTIFICATE-----\nMIIB", "cut off")]
    [InlineData("<RSAKeyValue><Modulus>AAAA", "cut off")]
    [InlineData("<!DOCTYPE k [<!ENTITY e 'AQAB'>]><RSAKeyValue><Modulus>&e;</Modulus></RSAKeyValue>", "No DTD")]
    [InlineData("INSERT INTO users (password) VALUES ('abc", "cut off")]
    [InlineData("SQLite format 3\0 and no more", "damaged")]
    [InlineData("Id,DataProtected,Data\nA,1,CfDJ8AAAA", "JWKS")]
    [InlineData("Dear all, nothing here.", "holds no key")]
    public void What_cannot_be_read_says_why(string text, string message) =>
        Assert.Contains(message, Error(Encoding.UTF8.GetBytes(text)));

    [Fact]
    public void Past_a_limit_the_refusal_names_it()
    {
        Assert.Contains(
            "4 MiB",
            Error(Encoding.UTF8.GetBytes("-----BEGIN CERTIFICATE-----\n" + new string('A', 5 << 20)))
        );
        Assert.Contains("4 MiB", Error(Encoding.UTF8.GetBytes(new string('x', 5 << 20))));
        Assert.Contains("deeper than 64", Error(Encoding.UTF8.GetBytes(new string('[', 100) + new string(']', 100))));
        Assert.Contains(
            "16,384",
            Error(Encoding.UTF8.GetBytes($$"""{"kty":"RSA","e":"AQAB","n":"{{new string('z', 4000)}}"}"""))
        );
    }

    private static string Describe(Setup setup) =>
        string.Join(';', setup.RequireSomething().Keys.Select(key => $"{key.Spec} {key.PublicId} {key.HasPrivateKey}"))
        + setup.Inputs[0].Error;

    private static string? Error(byte[] file, string? password = Samples.Password) =>
        Samples.Read([file], password).Inputs[0].Error;

    private byte[] ByOpenSsl(string command)
    {
        var words = new Dictionary<string, string>
        {
            ["CERT"] = _temp.Write("cert.pem", Samples.Certificate().ExportCertificatePem()),
            ["KEY"] = _temp.Write("key.pem", Samples.PrivatePem()),
            ["PASS"] = $"file:{_temp.Write("password", Samples.Password)}",
        };
        Peer.OpenSsl([.. command.Split(' ').Select(word => words.GetValueOrDefault(word, word)), "-out", _temp["out"]]);
        return File.ReadAllBytes(_temp["out"]);
    }
}
