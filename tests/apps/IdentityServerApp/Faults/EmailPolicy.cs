using System.Security.Claims;
using System.Text.RegularExpressions;

namespace IdentityServerApp.Faults;

/// <summary>
/// A pattern with nested repeats, which backtracks through every split of an address that does not match.
/// </summary>
internal sealed class EmailPolicy : IClaimSource
{
    public const string Fault = "backtracking-regex";

    private static readonly Regex StaffAddress = new(@"^([a-z0-9]+[._-]?)+@staff\.example\.com$");

    public static void Add(WebApplicationBuilder builder) => builder.Services.AddSingleton<IClaimSource, EmailPolicy>();

    public Task<Claim> GetClaimAsync(Account account)
    {
        var alias = $"{account.Id.Replace("-", "")[..21]}@relay.example.com";
        return Task.FromResult(new Claim("staff", $"{IsStaff(alias)}"));
    }

    private static bool IsStaff(string address)
    {
        using var cost = Planted.Time(Fault);
        return StaffAddress.IsMatch(address);
    }
}
