using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>Requests whose order the test decides, on a store that takes whatever copy of a user it is given.</summary>
public sealed class PasswordGuardTests : IDisposable
{
    private const string Password = "correct horse";

    private readonly ServiceProvider _services;
    private readonly CopyingUsers.Table _table = new();

    public PasswordGuardTests()
    {
        var services = new ServiceCollection().AddSingleton(_table).AddScoped<IUserStore<IdentityUser>, CopyingUsers>();
        services.Configure<PasswordHasherOptions>(options => options.IterationCount = 100);
        services.AddIdentityCore<IdentityUser>().AddFastPasswordHashing();
        _services = services.BuildServiceProvider();
        _table.Row.PasswordHash = _services
            .GetRequiredService<IPasswordHasher<IdentityUser>>()
            .HashPassword(new(), Password);
    }

    public void Dispose() => _services.Dispose();

    [Fact]
    public async Task A_right_password_that_read_the_user_before_the_lockout_does_not_get_in()
    {
        var requests = await Task.WhenAll(Enumerable.Range(0, 7).Select(_ => RequestAsync()));
        foreach (var (users, user) in requests[..6])
        {
            Assert.False(await users.CheckPasswordAsync(user, "wrong"));
            await users.AccessFailedAsync(user);
        }

        var late = requests[6];
        Assert.False(await late.Users.CheckPasswordAsync(late.User, Password));
        Assert.True(await late.Users.IsLockedOutAsync(late.User));
        Assert.True(_table.Row is { LockoutEnd: not null, AccessFailedCount: 0 });

        // Nothing in memory outlasts an administrator's unlocking.
        _table.Row.LockoutEnd = null;
        var next = await RequestAsync();
        Assert.True(await next.Users.CheckPasswordAsync(next.User, Password));
    }

    [Fact]
    public async Task A_guess_that_was_checked_counts_after_its_client_has_gone()
    {
        using var client = new CancellationTokenSource();
        _services.GetRequiredService<IHttpContextAccessor>().HttpContext = new DefaultHttpContext
        {
            RequestAborted = client.Token,
        };
        var (users, user) = await RequestAsync();

        Assert.False(await users.CheckPasswordAsync(user, "wrong"));
        await client.CancelAsync();
        await users.AccessFailedAsync(user);

        Assert.Equal(1, _table.Row.AccessFailedCount);
    }

    [Fact]
    public async Task Another_tenants_user_with_the_same_number_is_not_touched()
    {
        _table.Row.Id = "1";
        var (first, second) = (await RequestAsync(), await RequestAsync());
        await first.Users.AccessFailedAsync(first.User);
        _table.Row = new() { Id = "1", PasswordHash = "another's" };

        await Assert.ThrowsAsync<Pbkdf2PoolFullException>(() => second.Users.CheckPasswordAsync(second.User, "wrong"));
        Assert.False((await second.Users.AccessFailedAsync(second.User)).Succeeded);
        Assert.Equal(0, _table.Row.AccessFailedCount);
    }

    [Fact]
    public async Task A_strangers_failure_does_not_hold_up_a_right_password()
    {
        _table.Row.Id = "7";
        var own = await RequestAsync();
        _table.Row = new() { Id = "7", PasswordHash = "another tenant's" };
        var stranger = await RequestAsync();

        await stranger.Users.AccessFailedAsync(stranger.User);

        Assert.True(await own.Users.CheckPasswordAsync(own.User, Password));
    }

    private async Task<(UserManager<IdentityUser> Users, IdentityUser User)> RequestAsync()
    {
        var users = _services.CreateScope().ServiceProvider.GetRequiredService<UserManager<IdentityUser>>();
        return (users, (await users.FindByIdAsync(_table.Row.Id))!);
    }
}
