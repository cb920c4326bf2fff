using System.Diagnostics;
using Spectre.Console;
using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Output;

/// <summary>Shows progress on standard error: animated on a terminal, otherwise as a few plain lines.</summary>
internal static class ProgressDisplay
{
    private static readonly TimeSpan PlainInterval = TimeSpan.FromSeconds(10);

    /// <summary>A bar with the time left.</summary>
    public static T Run<T>(Terminal terminal, Func<Action<RunProgress>, T> work)
    {
        if (!terminal.StyledError)
            return work(PlainLines(terminal));

        // Redrawn only between cases: a refresh thread would take CPU time and add to the allocation counts.
        return Terminal
            .CreateConsole(terminal.Error, styled: true)
            .Progress()
            .AutoRefresh(false)
            .AutoClear(true)
            .Columns(
                new ProgressBarColumn { Width = 20 },
                new PercentageColumn(),
                new TaskDescriptionColumn { Alignment = Justify.Left }
            )
            .Start(context =>
            {
                var task = context.AddTask("Starting", maxValue: 1);
                var sinceRedraw = Stopwatch.StartNew();
                return work(progress =>
                {
                    if (progress.Left is not null && sinceRedraw.ElapsedMilliseconds < 200)
                        return;

                    sinceRedraw.Restart();
                    task.Value = progress.Done;
                    task.Description = Markup.Escape(Format.Printable($"{TimeLeft(progress)}  {progress.Activity}"));
                    context.Refresh();
                });
            });
    }

    /// <summary>A spinner, for work of unknown length.</summary>
    public static Task<T> SpinAsync<T>(Terminal terminal, Func<Action<string>, Task<T>> work)
    {
        if (!terminal.StyledError)
            return work(terminal.Note);

        var console = Terminal.CreateConsole(terminal.Error, styled: true);
        return console
            .Status()
            .StartAsync("Working", _ => work(message => console.WriteLine(Format.Printable(message))));
    }

    private static Action<RunProgress> PlainLines(Terminal terminal)
    {
        Stopwatch? sinceLastLine = null;
        return progress =>
        {
            if (sinceLastLine?.Elapsed < PlainInterval)
                return;
            sinceLastLine = Stopwatch.StartNew();
            terminal.Note(
                progress.Left is null
                    ? progress.Activity
                    : $"{Format.Percent(progress.Done)} done, {TimeLeft(progress)}: {progress.Activity}"
            );
        };
    }

    private static string TimeLeft(RunProgress progress) =>
        progress.Left is { } left ? $"{(int)left.TotalMinutes}:{left.Seconds:00} left" : "";
}
