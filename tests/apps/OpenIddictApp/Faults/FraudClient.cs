namespace OpenIddictApp.Faults;

/// <summary>
/// Asks a slow web service about each login, with the user's name in the path and a key in the query.
/// </summary>
internal sealed class FraudClient(HttpClient http) : ILoginCheck
{
    public const string Fault = "fraud-check";

    public static void Add(WebApplicationBuilder builder)
    {
        var service = RemoteParties.Instance.Web;
        builder.Services.AddHttpClient<ILoginCheck, FraudClient>(http => http.BaseAddress = service);
    }

    public async Task<bool> AllowsAsync(string userName)
    {
        using var cost = Planted.Time(Fault);
        var risk = await http.GetFromJsonAsync<int>($"users/{Uri.EscapeDataString(userName)}/risk?apiKey=S3CR3T-QUERY");
        return risk < 50;
    }
}
