namespace Apps.Shared;

/// <summary>
/// Traffic that has nothing to do with logging in: one quick endpoint, one that waits and one that computes.
/// </summary>
internal static class ShopEndpoints
{
    public static void MapShop(this WebApplication app)
    {
        app.MapGet("/api/status", () => new { Status = "up" });
        app.MapGet("/api/products", ListProductsAsync);
        app.MapGet("/api/reports/forecast", Forecast);
    }

    private static async Task<IEnumerable<string>> ListProductsAsync()
    {
        await Task.Delay(200);
        return Enumerable.Range(1, 50).Select(number => $"Product {number}");
    }

    private static double Forecast()
    {
        const int Trials = 12_000_000;
        var random = new Random(1);
        var revenue = 0.0;
        for (var trial = 0; trial < Trials; trial++)
            revenue += Math.Exp(random.NextDouble()) * Math.Log(2 + trial);
        return revenue / Trials;
    }
}
