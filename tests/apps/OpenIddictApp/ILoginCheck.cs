namespace OpenIddictApp;

/// <summary>Runs when the login form is posted, before the password is checked.</summary>
public interface ILoginCheck
{
    Task<bool> AllowsAsync(string userName);
}
