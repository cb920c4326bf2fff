namespace IdentityServerApp;

/// <summary>Runs when the login form is posted, after the password is accepted.</summary>
public interface ISignInStep
{
    Task RunAsync(Account account);
}
