using System.Collections.Concurrent;
using System.Globalization;
using System.Web;
using OtpNet;

namespace TokenSigningBench.Client;

/// <summary>
/// The codes of an authenticator app (RFC 6238). Its section 5.2 has a server refuse a code that was used, as Keycloak
/// does and Identity does not. To learn which, one code is repeated once, alone and after a success, so at most one try
/// is spent on that.
/// </summary>
public sealed class OneTimeCodes
{
    private readonly ConcurrentDictionary<string, long> _usedPeriods = [];
    private readonly Totp _totp;
    private readonly Action<string> _note;
    private Task _latestTurn = Task.CompletedTask;

    /// <param name="secret">In Base32, or the otpauth: address of a QR code.</param>
    public OneTimeCodes(string secret, Action<string> note)
    {
        var given = HttpUtility.ParseQueryString(secret.Split('?', 2) is [_, var query] ? query : $"secret={secret}");
        try
        {
            var key = Base32Encoding.ToBytes(
                string.Concat($"{given["secret"]}".Where(letter => letter is not (' ' or '-')))
            );
            var hash = Enum.Parse<OtpHashMode>(given["algorithm"] ?? "SHA1", ignoreCase: true);
            int Number(string name, string usual) => int.Parse(given[name] ?? usual, CultureInfo.InvariantCulture);
            (_totp, _note) = (new(key, Number("period", "30"), hash, Number("digits", "6")), note);
            ForScript = new
            {
                Key = key,
                Period = _totp.Step,
                Digits = _totp.TotpSize,
                Hash = $"{hash}".ToLowerInvariant(),
            };
        }
        catch (Exception error) when (error is ArgumentException or FormatException or OverflowException)
        {
            throw new InputException(
                "The TOTP secret must be the Base32 key that an authenticator app is given, or its otpauth: address."
            );
        }
    }

    /// <summary>Null until a code has been repeated.</summary>
    public bool? MayRepeat { get; private set; }

    /// <summary>What <c>tools/k6/totp.js</c> needs. It holds the key.</summary>
    public object ForScript { get; }

    public bool WasUsedBy(string user) => _usedPeriods.ContainsKey(user);

    /// <param name="send">Tells whether the server took the code, or null if it failed before it could say.</param>
    public async Task SubmitAsync(LoginSettings login, Func<string, Task<bool?>> send, CancellationToken cancellation)
    {
        var turn = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        try
        {
            if (MayRepeat != true)
                await Interlocked.Exchange(ref _latestTurn, turn.Task);
            await SendAsync(login, send, cancellation);
        }
        finally
        {
            turn.SetResult();
        }
    }

    private async Task SendAsync(LoginSettings login, Func<string, Task<bool?>> send, CancellationToken cancellation)
    {
        var user = login.User ?? "";
        long Period() => DateTimeOffset.UtcNow.ToUnixTimeSeconds() / _totp.Step;
        if (MayRepeat == false && login.IsLoad)
        {
            throw new MeasurementException(
                $"The server takes each code once, so a user can log in only every {_totp.Step} s. "
                    + "For load, use users with no second factor."
            );
        }

        while (MayRepeat == false && _usedPeriods.GetValueOrDefault(user) == Period())
            await Task.Delay(TimeSpan.FromSeconds(_totp.RemainingSeconds()), cancellation);

        var period = Period();
        var isTrial = MayRepeat is null && _usedPeriods.GetValueOrDefault(user) == period;
        var isAccepted = await send(_totp.ComputeTotp(DateTime.UnixEpoch.AddSeconds(period * _totp.Step)));
        if (isAccepted != false)
            _usedPeriods[user] = period;
        if (isTrial && (MayRepeat = isAccepted) == false)
        {
            _note(
                "The server refused a code that was used before. "
                    + $"No code will be repeated, so logins must be {_totp.Step} s apart."
            );
            await SendAsync(login, send, cancellation);
        }
    }
}
