using System.Text.RegularExpressions;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>
/// A Keycloak realm in YAML, alone or in the operator's KeycloakRealmImport. It becomes JSON, and is read as that.
/// </summary>
internal sealed partial class YamlReader : IInputFormat
{
    public bool Recognises(InputStream input)
    {
        if (JsonScanner.StartsLikeJson(input.FirstText) || !Mapping().IsMatch(input.FirstText))
            return false;

        using var reader = input.PeekText();
        var text = reader.ReadToEnd();
        return RealmImport().IsMatch(text) || (RealmName().IsMatch(text) && RealmPart().IsMatch(text));
    }

    public void Read(InputStream input, InputContents contents)
    {
        using var yaml = new MemoryStream();
        var block = new byte[1 << 16];
        for (var count = input.Read(block); count > 0; count = input.Read(block))
        {
            yaml.Write(block, 0, count);
            if (yaml.Length > Limits.YamlBytes)
                throw new InputException($"{Limits.LargerThan(Limits.YamlBytes, "YAML")} Export the realm as JSON.");
        }

        yaml.Position = 0;
        using var text = new StreamReader(yaml);
        using var json = new StreamReader(new MemoryStream(YamlAsJson.Convert(text)));
        JsonScanner.Read(json, contents, input.Depth);
    }

    [GeneratedRegex(@"^[ -]*[\w""]+:\s", RegexOptions.Multiline)]
    private static partial Regex Mapping();

    [GeneratedRegex("""^[ -]*"?kind"?: *["']?KeycloakRealmImport\b""", RegexOptions.Multiline)]
    private static partial Regex RealmImport();

    [GeneratedRegex(@"^ *realm: *\S", RegexOptions.Multiline)]
    private static partial Regex RealmName();

    [GeneratedRegex(
        @"^ *(?:passwordPolicy|org\.keycloak\.keys\.KeyProvider|(?:- )?credentialData):",
        RegexOptions.Multiline
    )]
    private static partial Regex RealmPart();
}
