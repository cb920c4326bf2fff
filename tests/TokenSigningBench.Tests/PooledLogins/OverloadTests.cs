using static System.Net.HttpStatusCode;
using static TokenSigningBench.Tests.PooledLogins.PooledShop;

namespace TokenSigningBench.Tests.PooledLogins;

public sealed class OverloadTests
{
    [Fact]
    public async Task A_flood_gets_only_successes_and_503s()
    {
        await using var shop = await StartAsync(
            "--Users",
            "1400",
            "--Iterations",
            "300000",
            "--Pool:Threads",
            "1",
            "--Pool:Capacity",
            "1024"
        );

        var replies = await AtOnce(1400, user => shop.LogInAsync($"user{user}@example.com", Password));

        Assert.Equal([OK, ServiceUnavailable], replies.Distinct().Order());
        Assert.Equal(0, (await shop.CountsAsync()).Failures);
    }

    // Each hash takes a quarter of an hour, so the first ones keep every lane for as long as their clients wait.
    [Theory]
    [InlineData("false")]
    [InlineData("true")]
    public async Task Unknown_names_are_refused_like_known_ones_until_the_abandoned_requests_leave(string hasErrorPage)
    {
        const int MoreThanTheLanes = 17;
        await using var shop = await StartAsync([
            .. new[]
            {
                "--Users",
                $"{MoreThanTheLanes}",
                "--Iterations",
                $"{int.MaxValue}",
                "--ErrorPage",
                hasErrorPage,
            },
            .. new[] { "--Pool:Threads", "1", "--Pool:MaxWait", "00:00:00.3", "--OwnManager", hasErrorPage },
        ]);
        using var leaving = new CancellationTokenSource();
        var flood = Enumerable
            .Range(1, MoreThanTheLanes)
            .Select(user => shop.LogInAsync($"user{user}@example.com", "?", leaving.Token));
        Assert.Equal(ServiceUnavailable, await await Task.WhenAny(flood));

        var replies = await Task.WhenAll(
            new[] { "nobody@example.com", Alice }.SelectMany(name =>
                new[] { shop.LogInAsync(name, "wrong"), shop.UsePageAsync(name, "wrong") }
            )
        );
        Assert.All(replies, status => Assert.Equal(ServiceUnavailable, status));

        await leaving.CancelAsync();
        await shop.UntilAsync(counts => counts.Waiting == 0);
        Assert.Equal(Unauthorized, await shop.LogInAsync("nobody@example.com", "wrong"));
        Assert.Equal(new(Waiting: 0, Checked: 0, Failures: 0, Locked: 0), await shop.CountsAsync());
    }
}
