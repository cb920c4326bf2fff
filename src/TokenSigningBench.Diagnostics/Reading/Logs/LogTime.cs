namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>A time as a log gives it.</summary>
/// <param name="ResolutionMs">1,000 where it is in whole seconds.</param>
internal readonly record struct LogTime(DateTimeOffset At, double ResolutionMs, bool HasDate)
{
    /// <summary>Where a time with no date is put.</summary>
    public static readonly DateTimeOffset NoDate = new(2000, 1, 1, 0, 0, 0, TimeSpan.Zero);

    private static readonly TimeSpan HalfDay = TimeSpan.FromHours(12);

    /// <summary>It is a clock's time, and not the time since the program started.</summary>
    public bool IsOfDay { get; init; } = true;

    public LogTime Plus(double ms) => this with { At = At.AddMilliseconds(ms) };

    /// <summary>A time with no date is within half a day of the one before it.</summary>
    public LogTime After(LogTime? previous)
    {
        if (HasDate || previous is not { HasDate: false, At: var before })
            return this;

        var days = Math.Floor((before - At + HalfDay).TotalDays);
        return this with { At = At.AddDays(days) };
    }
}
