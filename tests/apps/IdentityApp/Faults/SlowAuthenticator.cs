using Microsoft.AspNetCore.Identity;

namespace IdentityApp.Faults;

/// <summary>
/// A second factor whose codes a slow service checks. Every member has it, and its code is always the same.
/// </summary>
internal sealed class SlowAuthenticator : IUserTwoFactorTokenProvider<IdentityUser>
{
    private const string Code = "123456";

    private static readonly HttpClient Http = new();

    public Task<bool> CanGenerateTwoFactorTokenAsync(UserManager<IdentityUser> manager, IdentityUser user) =>
        Task.FromResult(true);

    public Task<string> GenerateAsync(string purpose, UserManager<IdentityUser> manager, IdentityUser user) =>
        Task.FromResult(Code);

    public async Task<bool> ValidateAsync(
        string purpose,
        string token,
        UserManager<IdentityUser> manager,
        IdentityUser user
    )
    {
        await Http.GetStringAsync(new Uri(RemoteParties.Instance.Web, "loyalty?delayMs=1200"));
        return token == Code;
    }
}
