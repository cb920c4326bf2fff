namespace TokenSigningBench.Tests.Capacity.Sizing;

public sealed class OrdinaryApplicationTests
{
    [Theory]
    [InlineData(Applications.OpenIddict, "The server is OpenIddict")]
    [InlineData(Applications.IdentityServer, "IdentityServer")]
    public async Task Diagnose_logs_in_to_it(string name, string server)
    {
        await using var app = await Applications.StartAsync(name);

        var diagnosis = await Tsb.RunInvented(["diagnose", app.Address, .. app.Login, "--samples", "1", "--details"]);

        Assert.True(diagnosis.Exit == 0, diagnosis.Error);
        Assert.Contains("A usual login by cause", diagnosis.Text);
        Assert.Contains(server, diagnosis.Text);
    }

    [Fact]
    public async Task A_fault_on_net_8_reports_its_cost_once()
    {
        await using var app = await Applications.StartOnNet8Async("--Faults", "directory-lookup");

        var diagnosis = await Tsb.RunInvented(["diagnose", app.Address, .. app.Login, "--samples", "1"]);

        Assert.True(diagnosis.Exit == 0, diagnosis.Error);
        var cost = (await app.TakePlantedAsync())["directory-lookup"];
        // The first login and one sample, and more if those disagree.
        Assert.InRange(cost.Logins, 2, 20);
        Assert.True(cost.Ms > 0);
        Assert.Equal(new PlantedCost(0, 0), (await app.TakePlantedAsync())["directory-lookup"]);
    }
}
