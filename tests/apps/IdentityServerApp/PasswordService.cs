namespace IdentityServerApp;

public class PasswordService
{
    protected virtual int WorkFactor => 10;

    public string Hash(string password) => BCrypt.Net.BCrypt.HashPassword(password, WorkFactor);

    public virtual bool Verify(string password, string hash) => BCrypt.Net.BCrypt.Verify(password, hash);
}
