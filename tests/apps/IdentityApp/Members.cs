using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Mvc;

namespace IdentityApp;

/// <summary>A hand-written login form, with names of its own and no lockout.</summary>
internal static class Members
{
    private const string Form = """
        <form method="post">
          <label>Member <input name="who"></label>
          <label>Phrase <input name="phrase" type="password"></label>
          <button>Enter</button>
        </form>
        """;

    public static void MapMembers(this WebApplication app)
    {
        app.MapGet("/members/enter", () => Results.Content(Form, "text/html"));
        app.MapPost(
                "/members/enter",
                async ([FromForm] string who, [FromForm] string phrase, SignInManager<IdentityUser> signIn) =>
                    await signIn.PasswordSignInAsync(who, phrase, isPersistent: false, lockoutOnFailure: false)
                        is { Succeeded: true }
                        ? Results.Redirect("/orders")
                        : Results.Content($"<p>Try again.</p>{Form}", "text/html")
            )
            .DisableAntiforgery();
    }
}
