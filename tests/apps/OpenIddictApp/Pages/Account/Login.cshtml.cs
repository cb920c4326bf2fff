using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.RazorPages;

namespace OpenIddictApp.Pages.Account;

[BindProperties]
public sealed class LoginModel(SignInManager<ApplicationUser> signIn, IEnumerable<ILoginCheck> checks) : PageModel
{
    public string Username { get; set; } = "";
    public string Password { get; set; } = "";

    public async Task<IActionResult> OnPostAsync(string? returnUrl)
    {
        if (!ModelState.IsValid)
            return Page();

        foreach (var check in checks)
        {
            if (!await check.AllowsAsync(Username))
                return Forbid();
        }

        var result = await signIn.PasswordSignInAsync(Username, Password, isPersistent: false, lockoutOnFailure: false);
        if (result.Succeeded)
            return LocalRedirect(returnUrl ?? "/");

        ModelState.AddModelError("", "Invalid login attempt.");
        return Page();
    }
}
