using Microsoft.EntityFrameworkCore;
using TokenSigningBench.Server.Metering;

namespace TokenSigningBench.Server.Store;

internal interface IUserDirectory
{
    Task<bool> CheckAsync(string name, string password, CancellationToken cancellation);
}

internal sealed class DatabaseUsers(ServerDb db, SecretHasher hasher, ServerOptions options) : IUserDirectory
{
    private static readonly Func<ServerDb, string, CancellationToken, Task<string?>> FindHash = EF.CompileAsyncQuery(
        (ServerDb db, string name, CancellationToken _) => db.Users.Where(user => user.Name == name).Select(user => user.PasswordHash).FirstOrDefault());

    public async Task<bool> CheckAsync(string name, string password, CancellationToken cancellation) =>
        hasher.Verify(await FindHash(db, name, cancellation) ?? SecretHasher.Decoy(options.Hash), password, Part.Hash);
}
