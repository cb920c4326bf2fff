using System.Security.Cryptography;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;
using TokenSigningBench.Pbkdf2.Identity;

namespace TokenSigningBench.Pbkdf2.Tests;

// A fall back is logged by the whole process, and other tests cause some.
[CollectionDefinition(DisableParallelization = true)]
[Collection(typeof(RegistrationTests))]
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
        (
            core ? _services.AddIdentityCore<AppUser>() : _services.AddIdentity<AppUser, AppRole>()
        ).AddFastPasswordHashing();
        var (user, users) = (OldUser(), await StartAsync());
        var before = user.Hash;

        Assert.False(await users.CheckPasswordAsync(user, "wrong"));
        Assert.False(await users.CheckPasswordAsync(new(), Password));
        Assert.Equal(before, user.Hash);
        Assert.True(await users.CheckPasswordAsync(user, Password));
        Assert.Equal(
            PasswordVerificationResult.Success,
            Identitys(2000).VerifyHashedPassword(user, user.Hash!, Password)
        );
        await AssertPooledAsync(users);
        Assert.Empty(_warnings.Lines);
    }

    [Fact]
    public async Task A_full_pool_is_an_error_and_never_a_wrong_password()
    {
        _services
            .Configure<Pbkdf2PoolOptions>(options => options.Capacity = 1)
            .AddIdentityCore<AppUser>()
            .AddFastPasswordHashing();
        var users = await StartAsync();
        var pool = _provider!.GetRequiredService<Pbkdf2Pool>();

        // On the framework's path, over two million iterations would go to a queue of their own.
        _ = pool.DeriveAsync(
            "long",
            [],
            1_900_000,
            HashAlgorithmName.SHA512,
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
        Assert.Collection(
            _warnings.Lines,
            line => Assert.Contains("OwnHasher", line),
            line => Assert.Contains("OwnManager", line)
        );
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

    [Theory]
    [InlineData("Threads")]
    [InlineData("Capacity")]
    [InlineData("MaxWait")]
    public async Task A_bad_option_stops_the_start_with_its_name(string option)
    {
        var zero = new ConfigurationBuilder().AddInMemoryCollection([new(option, "0")]).Build();
        _services.Configure<Pbkdf2PoolOptions>(zero).AddIdentityCore<AppUser>().AddFastPasswordHashing();
        _provider = _services.BuildServiceProvider();

        var error = await Assert.ThrowsAsync<ArgumentOutOfRangeException>(() =>
            _provider.GetRequiredService<IHostedService>().StartAsync(TestContext.Current.CancellationToken)
        );
        Assert.Contains($"Pbkdf2PoolOptions.{option}", error.Message);
    }

    [Fact]
    public async Task A_fall_back_after_the_start_is_logged_with_its_reason()
    {
        _services.AddIdentityCore<AppUser>().AddFastPasswordHashing();
        await StartAsync();
        var sha256 = HashAlgorithmName.SHA256;
        var broken = new ScriptedKernel(lanes: 1)
        {
            OnAdvance = _ => throw new InvalidOperationException("Out of order."),
        };
        var engine = new Engine(new(new FrameworkKernel(sha256, 32), [broken]), kernel => kernel == broken ? 1 : 9);
        using var pool = new Pbkdf2Pool(new(), _ => engine, roundIterations: 50);

        await pool.DeriveAsync(Password, [], 100, sha256, 32, TestContext.Current.CancellationToken);

        Assert.Contains("Out of order.", Assert.Single(_warnings.Lines));
    }

    [Fact]
    public async Task A_decoy_goes_through_the_pool()
    {
        _services.AddIdentityCore<AppUser>().AddFastPasswordHashing();
        await StartAsync();
        var hasher = _provider!.GetRequiredService<PooledPasswordHasher<AppUser>>();

        await hasher.VerifyDecoyAsync(Password, TestContext.Current.CancellationToken);
        _provider!.GetRequiredService<Pbkdf2Pool>().Dispose();
        await Assert.ThrowsAsync<ObjectDisposedException>(() =>
            hasher.VerifyDecoyAsync(Password, TestContext.Current.CancellationToken)
        );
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

    private sealed class OwnManager(
        IUserStore<AppUser> store,
        IPasswordHasher<AppUser> hasher,
        ILogger<OwnManager> logger
    ) : UserManager<AppUser>(store, null!, hasher, [], [], null!, new(), null!, logger);

    private sealed class JoiningManager(
        IUserStore<AppUser> store,
        IPasswordHasher<AppUser> hasher,
        ILogger<JoiningManager> logger
    ) : PooledUserManager<AppUser>(store, null!, hasher, [], [], null!, new(), null!, logger);

    private sealed class JoiningHasher(PooledPasswordHasher<AppUser> pooled)
        : PasswordHasher<AppUser>,
            IAsyncPasswordHasher<AppUser>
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
