using System.Security.Claims;

namespace IdentityServerApp.Faults;

/// <summary>Hands out licence seats one at a time, behind an awaited semaphore.</summary>
internal sealed class SeatAllocator : IClaimSource, IDisposable
{
    public const string Fault = "one-at-a-time";

    private readonly SemaphoreSlim _turn = new(1);
    private int _seats;

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton<IClaimSource, SeatAllocator>();

    public async Task<Claim> GetClaimAsync(Account account)
    {
        using (Planted.Time(Fault))
            await _turn.WaitAsync();
        try
        {
            // Stands for writing the seat to a licence server.
            await Task.Delay(120);
            return new Claim("seat", $"{++_seats}");
        }
        finally
        {
            _turn.Release();
        }
    }

    public void Dispose() => _turn.Dispose();
}
