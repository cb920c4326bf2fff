using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace IdentityApp;

/// <summary>Something that the shop does whenever a member has given the right password.</summary>
internal interface ISignInStep
{
    Task RunAsync(IdentityUser user);
}

internal sealed class ShopSignInManager(
    UserManager<IdentityUser> users,
    IHttpContextAccessor accessor,
    IUserClaimsPrincipalFactory<IdentityUser> claims,
    IOptions<IdentityOptions> options,
    ILogger<SignInManager<IdentityUser>> logger,
    IAuthenticationSchemeProvider schemes,
    IUserConfirmation<IdentityUser> confirmation,
    IEnumerable<ISignInStep> steps
) : SignInManager<IdentityUser>(users, accessor, claims, options, logger, schemes, confirmation)
{
    protected override async Task<SignInResult> SignInOrTwoFactorAsync(
        IdentityUser user,
        bool isPersistent,
        string? loginProvider = null,
        bool bypassTwoFactor = false
    )
    {
        foreach (var step in steps)
            await step.RunAsync(user);
        return await base.SignInOrTwoFactorAsync(user, isPersistent, loginProvider, bypassTwoFactor);
    }
}
