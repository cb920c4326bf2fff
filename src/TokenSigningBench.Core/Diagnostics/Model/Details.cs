namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>The values of <see cref="Span.Detail"/>, as a sentence names them.</summary>
public static class Details
{
    public const string Dns = "DNS";
    public const string Tls = "the TLS handshake";
    public const string Connecting = "connecting";

    public const string Redis = "Redis";
    public const string Directory = "an LDAP directory";
    public const string Mail = "a mail server";
    public const string Database = "the database";
    public const string Http = "a web service";
    public const string Cluster = "the cluster's cache (Infinispan)";
}
