using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>
/// Recognises an input by its content, never by its name, and hands it to one of the <see cref="InputFormats"/>.
/// </summary>
public static class InputReader
{
    public static Setup Read(
        IEnumerable<InputSource> sources,
        PasswordSource passwords,
        CancellationToken cancellation
    ) => Setup.Of([.. sources.Select(source => Read(source, passwords, cancellation))]);

    public static InputContents Read(InputSource source, PasswordSource passwords, CancellationToken cancellation) =>
        Read(source, passwords, [], cancellation);

    public static InputContents Read(
        InputSource source,
        PasswordSource passwords,
        IReadOnlyList<IInputFormat> recordings,
        CancellationToken cancellation
    )
    {
        var contents = new InputContents(source.Name, passwords);
        try
        {
            using var stream = source.Open();
            if (source.Held is { } find)
                contents.Add(find(passwords));
            else
                Read(new InputStream(stream, cancellation) { Path = source.Path }, contents, recordings);
        }
        catch (Exception error) when (error is InputException || FileErrors.Is(error))
        {
            // Half a table would give counts that look whole.
            contents = new(source.Name, passwords);
            contents.Fail(FileErrors.Describe(error));
        }

        if (contents.IsEmpty)
        {
            var reason =
                contents.UnreadRows > 0
                    ? $"None of its {Format.Count(contents.UnreadRows, "row")} holds a password hash in a known format."
                    : "It holds no key, certificate, token, password hash or Keycloak realm, "
                        + "and is no log or trace that we can read.";
            contents.Fail($"{reason} See docs/reference.md for the formats.");
        }

        return contents;
    }

    public static void Read(InputStream input, InputContents contents, params IReadOnlyList<IInputFormat> recordings)
    {
        if (input.Mark is not null)
            contents.Normalised(input.Mark);
        InputFormats.With(recordings).First(format => format.Recognises(input)).Read(input, contents);
    }
}
