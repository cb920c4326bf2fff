using IdentityServer4;
using IdentityServer4.Services;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Mvc;
using Microsoft.EntityFrameworkCore;

namespace IdentityServerApp.Controllers;

public sealed class AccountController(
    AccountsDbContext db,
    PasswordService passwords,
    IIdentityServerInteractionService interaction,
    IEnumerable<ISignInStep> steps
) : Controller
{
    [HttpGet]
    public IActionResult Login(string? returnUrl) => View(new LoginForm { ReturnUrl = returnUrl });

    [HttpPost, ValidateAntiForgeryToken]
    public async Task<IActionResult> Login(LoginForm form)
    {
        if (!ModelState.IsValid)
            return View(form);

        var account = await db.Accounts.SingleOrDefaultAsync(account => account.UserName == form.Username);
        if (account is null || !passwords.Verify(form.Password, account.PasswordHash))
        {
            ModelState.AddModelError("", "Invalid username or password");
            return View(form);
        }

        foreach (var step in steps)
            await step.RunAsync(account);

        await HttpContext.SignInAsync(
            new IdentityServerUser(account.Id) { DisplayName = account.UserName }.CreatePrincipal()
        );
        var request = await interaction.GetAuthorizationContextAsync(form.ReturnUrl);
        return LocalRedirect(request is null || form.ReturnUrl is null ? "/" : form.ReturnUrl);
    }
}

public sealed class LoginForm
{
    public string Username { get; set; } = "";
    public string Password { get; set; } = "";
    public string? ReturnUrl { get; set; }
}
