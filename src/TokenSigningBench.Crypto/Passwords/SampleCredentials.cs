using System.Text;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>The fixed input of every timed hash.</summary>
public static class SampleCredentials
{
    public static byte[] Password => Bytes("correct horse battery");

    /// <summary>
    /// Sixteen bytes: what ASP.NET Core Identity and Keycloak use, and what bcrypt and libsodium demand.
    /// </summary>
    public static byte[] Salt => Bytes("a benchmark salt");

    public static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);
}
