using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.TextFiles;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>A directory's export (RFC 2849). Each userPassword is a row.</summary>
internal sealed partial class LdifReader : IInputFormat
{
    public bool Recognises(InputStream input) => Entry().IsMatch(input.FirstText);

    public void Read(InputStream input, InputContents contents)
    {
        using var text = new StreamReader(input, bufferSize: 1 << 16);
        var table = new Table(contents);
        foreach (var (line, attribute) in TableRows.Read(Lines.Read(text, contents), contents))
        {
            if (Password().Match(attribute) is not { Success: true } password)
            {
                RowReader.ReadItems(new([], [attribute]), contents, input.Depth);
                continue;
            }

            var value = password.Groups["value"].Value.Trim();
            if (password.Groups["base64"].Success && Base64Text.Decode(value) is { } bytes)
                value = Encoding.UTF8.GetString(bytes);
            table.Add(new([Column.Password], [value]), line);
        }

        table.ReportUnread();
    }

    [GeneratedRegex(@"^(?:dn:(?::| *\w+=)|userPassword::)", RegexOptions.IgnoreCase | RegexOptions.Multiline)]
    private static partial Regex Entry();

    [GeneratedRegex(@"^\s*userPassword(?:;[\w-]+)*:(?<base64>:)?(?<value>.*)", RegexOptions.IgnoreCase)]
    private static partial Regex Password();
}
