using System.Security.Claims;
using IdentityServer4.Extensions;
using IdentityServer4.Models;
using IdentityServer4.Services;

namespace IdentityServerApp;

internal sealed class ProfileService(AccountsDbContext db, IEnumerable<IClaimSource> sources) : IProfileService
{
    public async Task GetProfileDataAsync(ProfileDataRequestContext context)
    {
        var account = await db.Accounts.FindAsync(context.Subject.GetSubjectId());
        if (account is null)
            return;

        context.IssuedClaims.Add(new Claim("name", account.UserName));
        foreach (var source in sources)
            context.IssuedClaims.Add(await source.GetClaimAsync(account));
    }

    public async Task IsActiveAsync(IsActiveContext context) =>
        context.IsActive = await db.Accounts.FindAsync(context.Subject.GetSubjectId()) is not null;
}
