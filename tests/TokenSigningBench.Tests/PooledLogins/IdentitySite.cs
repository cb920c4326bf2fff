using Microsoft.AspNetCore.DataProtection;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Identity.EntityFrameworkCore;
using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;

namespace TokenSigningBench.Tests.PooledLogins;

/// <summary>
/// Identity on EF Core with one user, stock or with the pooled hasher. It notes all that an application could observe.
/// </summary>
internal sealed class IdentitySite : IUserValidator<IdentityUser>, ILoggerProvider, ILogger
{
    public const string Name = "alice";

    private readonly SqliteConnection _database = new("Data Source=:memory:");
    private readonly ServiceProvider _services;

    public IdentitySite(bool isPooled)
    {
        _database.Open();
        var services = new ServiceCollection().AddLogging(logging =>
            logging.AddProvider(this).SetMinimumLevel(LogLevel.Debug)
        );
        services.AddDataProtection().UseEphemeralDataProtectionProvider();
        services.AddDbContext<IdentityDbContext>(options => options.UseSqlite(_database));
        services.AddSingleton<IUserValidator<IdentityUser>>(this);
        services.Configure<PasswordHasherOptions>(options => options.IterationCount = 50);
        var identity = services
            .AddIdentity<IdentityUser, IdentityRole>(options => options.Lockout.MaxFailedAccessAttempts = 3)
            .AddEntityFrameworkStores<IdentityDbContext>()
            .AddDefaultTokenProviders();
        if (isPooled)
            identity.AddFastPasswordHashing();
        _services = services.BuildServiceProvider();

        using var scope = _services.CreateScope();
        scope.ServiceProvider.GetRequiredService<IdentityDbContext>().Database.EnsureCreated();
    }

    public List<string> Observed { get; } = [];

    public string Cookies { get; set; } = "";

    /// <summary>Runs work in a scope of its own, with the cookies that the last request set.</summary>
    public async Task RequestAsync(Func<SignInManager<IdentityUser>, IdentityDbContext, Task> work)
    {
        await using var scope = _services.CreateAsyncScope();
        var context = new DefaultHttpContext
        {
            RequestServices = scope.ServiceProvider,
            Request = { Headers = { Cookie = Cookies } },
        };
        _services.GetRequiredService<IHttpContextAccessor>().HttpContext = context;
        await work(
            scope.ServiceProvider.GetRequiredService<SignInManager<IdentityUser>>(),
            scope.ServiceProvider.GetRequiredService<IdentityDbContext>()
        );
        Cookies = string.Join("; ", context.Response.Headers.SetCookie.Select(cookie => cookie!.Split(';')[0]));
    }

    /// <summary>Goes to the database by itself, as another node does.</summary>
    public object? Sql(string statement)
    {
        using var command = _database.CreateCommand();
        command.CommandText = statement;
        return command.ExecuteScalar();
    }

    public Task<IdentityResult> ValidateAsync(UserManager<IdentityUser> manager, IdentityUser user)
    {
        Observed.Add("validated");
        return Task.FromResult(IdentityResult.Success);
    }

    public ILogger CreateLogger(string categoryName) =>
        categoryName.StartsWith("Microsoft.AspNetCore.Identity", StringComparison.Ordinal)
            ? this
            : Microsoft.Extensions.Logging.Abstractions.NullLogger.Instance;

    public void Log<TState>(
        LogLevel logLevel,
        EventId eventId,
        TState state,
        Exception? exception,
        Func<TState, Exception?, string> formatter
    ) => Observed.Add($"logged {eventId.Name}");

    public bool IsEnabled(LogLevel logLevel) => true;

    public IDisposable? BeginScope<TState>(TState state)
        where TState : notnull => null;

    public void Dispose()
    {
        _services.Dispose();
        _database.Dispose();
    }
}
