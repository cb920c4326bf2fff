using System.Globalization;
using Microsoft.AspNetCore.Identity;

namespace IdentityApp.Faults;

/// <summary>Finds the numbers among many settings by catching. Cured, it uses TryParse.</summary>
internal sealed class Preferences(IConfiguration settings) : ISignInStep
{
    private readonly bool _isCured = settings.IsCured();

    public Task RunAsync(IdentityUser user) =>
        Task.FromResult(Enumerable.Range(0, 8000).Count(index => IsNumber($"colour-{index}")));

    private bool IsNumber(string text)
    {
        try
        {
            return _isCured ? int.TryParse(text, out _) : int.Parse(text, CultureInfo.InvariantCulture) >= 0;
        }
        catch (FormatException)
        {
            return false;
        }
    }
}
