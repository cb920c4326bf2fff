using AngleSharp.Dom;
using AngleSharp.Html.Dom;
using AngleSharp.Html.Parser;

namespace TokenSigningBench.Client;

/// <summary>
/// Parses a page within a limit. HTML's algorithm searches the open elements at most tags, so depth costs its square.
/// </summary>
internal static class BoundedHtml
{
    public const int MostDepth = 512;

    /// <summary>Null if its elements are nested past the limit.</summary>
    public static IHtmlDocument? Parse(string html, CancellationToken cancellation)
    {
        // An element is reported before it joins the tree, so each is measured at the next token.
        IElement? latest = null;
        var options = new HtmlParserOptions
        {
            // Past its own limit the parser flattens the tree, which would hide the depth but not its cost.
            MaximumDepth = MostDepth + 1,
            OnCreated = (element, _) => latest = element,
            OnToken = (_, _) =>
            {
                cancellation.ThrowIfCancellationRequested();
                if (latest?.GetAncestors().Count() > MostDepth)
                    throw new InvalidDataException();
                latest = null;
            },
        };
        try
        {
            return new HtmlParser(options).ParseDocument(html);
        }
        catch (InvalidDataException)
        {
            return null;
        }
    }
}
