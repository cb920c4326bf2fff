using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;
using TokenSigningBench.Pbkdf2.Identity;

namespace TokenSigningBench.Pbkdf2.Tests;

public sealed class RegistrationTests : IDisposable
{
    private const string Password = "correct horse";

    private readonly ServiceCollection _services = new();
    private readonly Warnings _warnings = new();
    private ServiceProvider? _provider;

    public RegistrationTests() =>
        _services
            .AddLogging(logging => logging.AddProvider(_warnings))
            .AddSingleton<IUserStore<AppUser>, MemoryUsers>()
            .Configure<PasswordHasherOptions>(options => options.IterationCount = 2000);

    public void Dispose()
    {
        _provider?.Dispose();
        _warnings.Dispose();
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task One_line_pools_the_checks_and_identity_still_rehashes(bool core)
    {
        (core ? _services.AddIdentityCore<AppUser>() : _services.AddIdentity<AppUser, AppRole>()).AddFastPasswordHashing();
        var (user, users) = (OldUser(), await StartAsync());
        var before = user.Hash;

        Assert.False(await users.CheckPasswordAsync(user, "wrong"));
        Assert.False(await users.CheckPasswordAsync(new(), Password));
        Assert.Equal(before, user.Hash);
        Assert.True(await users.CheckPasswordAsync(user, Password));
        Assert.Equal(PasswordVerificationResult.Success, Identitys(2000).VerifyHashedPassword(user, user.Hash!, Password));
        await AssertPooledAsync(users);
        Assert.Empty(_warnings.Lines);
    }

    [Fact]
    public async Task A_full_pool_is_an_error_and_never_a_wrong_password()
    {
        _services.Configure<Pbkdf2PoolOptions>(options => options.Capacity = 1).AddIdentityCore<AppUser>().AddFastPasswordHashing();
        var users = await StartAsync();
        var pool = _provider!.GetRequiredService<Pbkdf2Pool>();
        _ = pool.DeriveAsync(
            "long",
            [],
            20_000_000,
            System.Security.Cryptography.HashAlgorithmName.SHA512,
            32,
            TestContext.Current.CancellationToken
        );

        await Assert.ThrowsAsync<Pbkdf2PoolFullException>(() => users.CheckPasswordAsync(OldUser(), Password));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task An_own_hasher_and_manager_are_kept_with_a_warning_each(bool first)
    {
        var builder = _services.AddIdentityCore<AppUser>();
        if (first)
            builder.AddFastPasswordHashing();
        builder.AddUserManager<OwnManager>().Services.AddScoped<IPasswordHasher<AppUser>, OwnHasher>();
        if (!first)
            builder.AddFastPasswordHashing();

        var users = await StartAsync();

        Assert.IsType<OwnHasher>(Assert.IsType<OwnManager>(users).PasswordHasher);
        Assert.Collection(_warnings.Lines, line => Assert.Contains("OwnHasher", line), line => Assert.Contains("OwnManager", line));
    }

    [Fact]
    public async Task An_own_hasher_and_manager_can_join_in()
    {
        _services
            .AddScoped<IPasswordHasher<AppUser>, JoiningHasher>()
            .AddIdentityCore<AppUser>()
            .AddUserManager<JoiningManager>()
            .AddFastPasswordHashing();

        var users = await StartAsync();

        Assert.True(await users.CheckPasswordAsync(OldUser(), Password));
        await AssertPooledAsync(Assert.IsType<JoiningManager>(users));
        Assert.Empty(_warnings.Lines);
    }

    [Fact]
    public async Task The_line_for_a_base_class_serves_the_applications_own()
    {
        _services.AddIdentityCore<AppUser>().Services.AddFastPasswordHasher<Person>();

        Assert.IsType<FastPasswordHasher<AppUser>>((await StartAsync()).PasswordHasher);
        Assert.Empty(_warnings.Lines);
    }

    [Fact]
    public async Task Where_that_line_has_no_effect_it_says_so()
    {
        _services.AddFastPasswordHasher<Person>().AddIdentityCore<AppUser>();

        await StartAsync();

        Assert.Contains("AddFastPasswordHasher<Person>() has NO EFFECT on the passwords of AppUser", Assert.Single(_warnings.Lines));
    }

    private static PasswordHasher<AppUser> Identitys(int iterations) =>
        new(Options.Create(new PasswordHasherOptions { IterationCount = iterations }));

    private static AppUser OldUser() => new() { Hash = Identitys(1000).HashPassword(new(), Password) };

    // Only a check that goes through the pool can notice that it is gone.
    private async Task AssertPooledAsync(UserManager<AppUser> users)
    {
        _provider!.GetRequiredService<Pbkdf2Pool>().Dispose();
        await Assert.ThrowsAsync<ObjectDisposedException>(() => users.CheckPasswordAsync(OldUser(), Password));
    }

    private async Task<UserManager<AppUser>> StartAsync()
    {
        _provider = _services.BuildServiceProvider();
        foreach (var service in _provider.GetServices<IHostedService>())
            await service.StartAsync(TestContext.Current.CancellationToken);
        return _provider.GetRequiredService<UserManager<AppUser>>();
    }

    private sealed class OwnHasher : PasswordHasher<AppUser>;

    private sealed class OwnManager(IUserStore<AppUser> store, IPasswordHasher<AppUser> hasher, ILogger<OwnManager> logger)
        : UserManager<AppUser>(store, null!, hasher, [], [], null!, new(), null!, logger);

    private sealed class JoiningManager(IUserStore<AppUser> store, IPasswordHasher<AppUser> hasher, ILogger<JoiningManager> logger)
        : PooledUserManager<AppUser>(store, null!, hasher, [], [], null!, new(), null!, logger);

    private sealed class JoiningHasher(PooledPasswordHasher<AppUser> pooled) : PasswordHasher<AppUser>, IAsyncPasswordHasher<AppUser>
    {
        public Task<PasswordVerificationResult> VerifyHashedPasswordAsync(
            AppUser user,
            string hashedPassword,
            string providedPassword,
            CancellationToken cancellationToken
        ) => pooled.VerifyHashedPasswordAsync(user, hashedPassword, providedPassword, cancellationToken);
    }

    private sealed class Warnings : ILoggerProvider, ILogger
    {
        public List<string> Lines { get; } = [];

        public ILogger CreateLogger(string categoryName) =>
            categoryName.StartsWith("TokenSigningBench.Pbkdf2.Identity", StringComparison.Ordinal)
                ? this
                : Microsoft.Extensions.Logging.Abstractions.NullLogger.Instance;

        public bool IsEnabled(LogLevel logLevel) => logLevel >= LogLevel.Warning;

        public void Log<TState>(
            LogLevel logLevel,
            EventId eventId,
            TState state,
            Exception? exception,
            Func<TState, Exception?, string> formatter
        ) => Lines.Add(formatter(state, exception));

        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public void Dispose() { }
    }
}
