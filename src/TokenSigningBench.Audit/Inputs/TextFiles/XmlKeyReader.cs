using System.Text.RegularExpressions;
using System.Xml;
using TokenSigningBench.Audit.Inputs.Der;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>
/// An RSA key as <c>RSA.ToXmlString</c> writes it (RSA.Xml.cs), or as XmlSerializer writes <c>RSAParameters</c>.
/// </summary>
internal static partial class XmlKeyReader
{
    public static string Scan(string text, InputContents contents) =>
        Element()
            .Replace(
                text,
                element =>
                {
                    contents.Try(() => contents.Add(DerReader.Guard(() => Read(element))));
                    return TextScanner.Blank(element.ValueSpan);
                }
            );

    private static FoundKey Read(Match element)
    {
        if (!element.Groups["end"].Success)
            throw new InputException("It is cut off: an XML key has no end tag. Copy it again, whole.");

        // Cut from its document, the element may use a prefix that it does not declare.
        using var reader = new XmlTextReader(new StringReader(element.Value))
        {
            Namespaces = false,
            DtdProcessing = DtdProcessing.Prohibit,
        };
        Dictionary<string, byte[]?> numbers = [];
        var name = "";
        while (reader.Read())
        {
            if (reader.NodeType == XmlNodeType.Element)
            {
                name = reader.Name.Split(':')[^1];
            }
            else if (reader.NodeType is XmlNodeType.Text or XmlNodeType.CDATA)
            {
                numbers[name] = Base64Text.Decode(reader.Value) ?? throw new FormatException();
            }
            else if (reader.NodeType == XmlNodeType.EntityReference)
            {
                throw new InputException(
                    "It has an XML key that uses an entity. No DTD is read, so put the value in its place."
                );
            }
        }

        return KeyMaterial.Rsa(
            numbers["Modulus"],
            numbers["Exponent"],
            KeyMaterial.DotNetSecrets.Select(numbers.GetValueOrDefault)
        );
    }

    [GeneratedRegex(
        @"<(?:\w{1,20}:)?RSA(?:KeyValue|Parameters)\b(?=[^<]*<(?:\w{1,20}:)?(?:Modulus|Exponent|[DPQ]|D[PQ]|InverseQ|!--))(?>(?:[^<]+|<(?!/?(?:\w{1,20}:)?RSA(?:KeyValue|Parameters)))*)(?<end></[\w:]+\s*>)?"
    )]
    private static partial Regex Element();
}
