using Microsoft.AspNetCore.Identity;

namespace OpenIddictApp;

public sealed class ApplicationUser : IdentityUser
{
    public string? DisplayName { get; set; }
}
