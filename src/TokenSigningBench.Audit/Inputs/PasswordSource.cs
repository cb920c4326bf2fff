using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>The passwords to try on an encrypted input.</summary>
/// <param name="Ask">Asks a person for the named input's password; null where there is nobody to ask.</param>
public sealed record PasswordSource(string? Given = null, Func<string, string>? Ask = null)
{
    /// <summary>Returns what the first right password opens.</summary>
    /// <param name="open">Returns null for a wrong password.</param>
    public T Open<T>(string input, Func<string, T?> open)
        where T : class
    {
        var benchPassword = Path.GetFileName(input).StartsWith("idsrv-", StringComparison.Ordinal)
            ? KeyCertificates.ThrowawayPassword
            : null;
        var known = new[] { Given, "", benchPassword }.OfType<string>().Distinct();
        var opened = known.Select(open).FirstOrDefault(result => result is not null);
        if (opened is null && Given is null)
        {
            var ask =
                Ask
                ?? throw new InputException(
                    "It needs a password. Give it with --password-env NAME or --password-file PATH."
                );
            opened = open(ask(input));
        }

        return opened ?? throw new InputException("It does not open: wrong password, or the file was altered.");
    }
}
