using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;
using TokenSigningBench.Tests.Support;

namespace Trials;

/// <summary>Identity, with or without our line.</summary>
internal sealed class Application : IDisposable
{
    private readonly ServiceProvider _services;

    public Application(bool isPooled, int iterations)
    {
        var services = new ServiceCollection().AddLogging().AddSingleton<IUserStore<AppUser>, MemoryUsers>();
        services.Configure<PasswordHasherOptions>(options => options.IterationCount = iterations);
        var identity = services.AddIdentityCore<AppUser>();
        if (isPooled)
            identity.AddFastPasswordHashing();
        _services = services.BuildServiceProvider();
    }

    /// <summary>In a scope of its own, as a request has.</summary>
    public async Task<bool> CheckAsync(string hash, string password)
    {
        using var scope = _services.CreateScope();
        return await scope
            .ServiceProvider.GetRequiredService<UserManager<AppUser>>()
            .CheckPasswordAsync(new() { Hash = hash }, password);
    }

    public string Hash(string password)
    {
        using var scope = _services.CreateScope();
        return scope.ServiceProvider.GetRequiredService<IPasswordHasher<AppUser>>().HashPassword(new(), password);
    }

    public void Dispose() => _services.Dispose();
}
