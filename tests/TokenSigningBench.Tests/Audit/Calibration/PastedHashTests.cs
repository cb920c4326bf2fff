using System.Buffers.Binary;
using System.Text;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;
using TokenSigningBench.Audit.Calibration;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Pbkdf2.Identity;

namespace TokenSigningBench.Tests.Audit.Calibration;

public sealed class PastedHashTests
{
    private const string Password = "correct horse ü";

    // What an editor adds when the code is pasted.
    private const string Usings = """
        using System.Security.Cryptography;
        using System.Text;
        using Microsoft.AspNetCore.Identity;
        using NSec.Cryptography;
        using TokenSigningBench.Pbkdf2;
        using TokenSigningBench.Tests.Support;
        """;

    [Theory]
    [InlineData("250ms", typeof(PasswordHasher<AppUser>))]
    [InlineData("60ms", typeof(PooledPasswordHasher<AppUser>))]
    public async Task The_recommended_setting_is_in_force_and_old_users_still_log_in(string budget, Type hasher)
    {
        var recommended = (await Tsb.RunInvented("calibrate", "--budget", budget, "--json")).Json["recommended"]!;
        var services = new ServiceCollection().AddLogging().AddSingleton<IUserStore<AppUser>, MemoryUsers>();
        services.AddIdentityCore<AppUser>();
        var old = new AppUser { Hash = new PasswordHasher<AppUser>().HashPassword(new(), Password) };

        Pasted.Run($"{Usings}\n{recommended["paste"]}", services);

        await using var provider = services.BuildServiceProvider();
        var users = provider.GetRequiredService<UserManager<AppUser>>();
        Assert.IsType(hasher, users.PasswordHasher);
        Assert.Equal((int)recommended["iterations"]!, Iterations(users.PasswordHasher.HashPassword(new(), Password)));
        Assert.False(await users.CheckPasswordAsync(old, "wrong"));
        Assert.True(await users.CheckPasswordAsync(old, Password));
        Assert.Equal((int)recommended["iterations"]!, Iterations(old.Hash));
    }

    [Fact]
    public async Task The_pool_is_recommended_for_a_peak_that_only_it_can_hold()
    {
        var run = await Tsb.RunInvented("calibrate", "--logins", "50/s", "--cores", "1", "--json");

        // Eight checks a pass, in 70% of 8 ÷ 50 s.
        Assert.Equal("pooled", (string?)run.Json["recommended"]!["implementation"]);
        Assert.InRange((double)run.Json["recommended"]!["measuredMs"]!, 104, 112);
    }

    [Fact]
    public async Task A_pooled_hash_costs_one_lane_and_lasts_for_all()
    {
        var run = await Tsb.RunInvented("size", "--logins", "50/s", "--hasher", "pooled", "--json");

        var hash = run.Json["requests"]![0]!["parts"]![0]!;
        Assert.Equal(5, (double)hash["ms"]!, 6);
        Assert.Equal(35, (double)hash["inLaneMs"]!, 6);
    }

    [Fact]
    public async Task Our_hasher_makes_no_client_secret_cheaper()
    {
        async Task<double> BusyCores(string hasher) =>
            (double)
                (
                    await Tsb.RunInvented(
                        "size",
                        "--server",
                        "openiddict",
                        "--client-credentials",
                        "50/s",
                        "--hasher",
                        hasher,
                        "--json"
                    )
                ).Json["busyCores"]!;

        Assert.Equal(await BusyCores("framework"), await BusyCores("pooled"));
    }

    [Theory]
    [InlineData("pbkdf2-sha1:1000", 0)]
    [InlineData("pbkdf2-sha256:1000", 0)]
    [InlineData("pbkdf2-sha256:1000", 2)]
    [InlineData("argon2id:m=64,t=2,p=1", 0)]
    public void A_snippet_for_ones_own_hasher_gives_the_bytes_of_another_library(string text, int implementation)
    {
        var setting = PasswordSchemes.ParseSetting("--hash", text);
        var scheme = PasswordSchemes.Get(setting.Scheme);

        var hash = Hash(new(setting, scheme.Implementations[implementation], new(1, TimingSource.Measured)));

        Assert.Equal(scheme.Implementations[1].Derive(setting, Encoding.UTF8.GetBytes(Password), new byte[16]), hash);
    }

    [Fact]
    public void The_bcrypt_snippet_has_its_cost()
    {
        var setting = PasswordSchemes.ParseSetting("--hash", "bcrypt:5");

        var hash = (string)Hash(
            new(setting, PasswordSchemes.Get(setting.Scheme).Implementations[0], new(1, TimingSource.Measured))
        );

        Assert.Equal("05", hash.Split('$')[2]);
        Assert.True(Org.BouncyCastle.Crypto.Generators.OpenBsdBCrypt.CheckPassword(hash, Password.ToCharArray()));
    }

    [Fact]
    public async Task A_budget_under_the_minimum_gets_no_setting_but_what_would_fit()
    {
        var result = (await Tsb.RunInvented("calibrate", "--budget", "5ms", "--json")).Json;

        Assert.Null(result["recommended"]);
        Assert.True((double)result["needs"]!["budgetMs"]! > 5);
    }

    [Theory]
    [InlineData("calibrate", "For ASP.NET Core Identity, use")]
    [InlineData("size --logins 20/s", "Do this")]
    public async Task The_answer_fits_a_screen_and_tops_the_page(string line, string answer)
    {
        using var temp = new TempFolder();

        var run = await Tsb.RunInvented([.. line.Split(' '), "--out", temp["page.html"]]);

        var page = File.ReadAllText(temp["page.html"]);
        Assert.InRange(run.Out.Split('\n').Length, 1, 40);
        Assert.Contains(answer, string.Join(' ', run.Out.Split('\n').Take(8)));
        Assert.InRange(
            page.IndexOf(answer, StringComparison.Ordinal),
            0,
            page.IndexOf("<table", StringComparison.Ordinal)
        );
    }

    private static int Iterations(string? hash) =>
        BinaryPrimitives.ReadInt32BigEndian(Convert.FromBase64String(hash!).AsSpan(5));

    private static object Hash(CalibratedSetting setting)
    {
        var services = new ServiceCollection();
        var inputs = $"var password = \"{Password}\"; var salt = new byte[16];";
        Pasted.Run($"{Usings}\n{inputs}\n{HashSnippets.For(setting)}\nservices.AddSingleton<object>(hash);", services);
        return services[0].ImplementationInstance!;
    }
}
