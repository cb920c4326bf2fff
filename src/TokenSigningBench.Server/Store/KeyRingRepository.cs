using System.Text;
using System.Xml.Linq;
using Microsoft.AspNetCore.DataProtection.Repositories;

namespace TokenSigningBench.Server.Store;

/// <summary>
/// Keeps the keys of cookies and antiforgery tokens in the database, and not in the user's home folder.
/// </summary>
internal sealed class KeyRingRepository(Database database) : IXmlRepository
{
    private const string Prefix = "data-protection/";

    public IReadOnlyCollection<XElement> GetAllElements()
    {
        using var db = database.Open();
        return
        [
            .. db
                .Secrets.Where(secret => secret.Name.StartsWith(Prefix))
                .AsEnumerable()
                .Select(secret => XElement.Parse(Encoding.UTF8.GetString(secret.Value))),
        ];
    }

    public void StoreElement(XElement element, string friendlyName) =>
        database.Secret(Prefix + friendlyName, () => Encoding.UTF8.GetBytes(element.ToString()));
}
