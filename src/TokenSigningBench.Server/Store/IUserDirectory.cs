using TokenSigningBench.Server.Metering;

namespace TokenSigningBench.Server.Store;

internal interface IUserDirectory
{
    Task<bool> CheckAsync(string name, string password, CancellationToken cancellation);
}

internal sealed class DatabaseUsers(Sql sql, SecretHasher hasher, ServerOptions options) : IUserDirectory
{
    private const string HashByName = """SELECT "PasswordHash" FROM "Users" WHERE "Name" = @key""";

    public async Task<bool> CheckAsync(string name, string password, CancellationToken cancellation) =>
        await hasher.VerifyAsync(
            await sql.FindAsync<string>(HashByName, name, cancellation) ?? SecretHasher.Decoy(options.Hash),
            password,
            Part.Hash,
            cancellation
        );
}
