namespace IdentityServerApp.Faults;

/// <summary>bcrypt at cost 14, which is 16 times the work of cost 10.</summary>
internal sealed class StrongPasswordService : PasswordService
{
    public const string Fault = "bcrypt-14";

    protected override int WorkFactor => 14;

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton<PasswordService, StrongPasswordService>();

    public override bool Verify(string password, string hash)
    {
        using var cost = Planted.Time(Fault);
        return base.Verify(password, hash);
    }
}
