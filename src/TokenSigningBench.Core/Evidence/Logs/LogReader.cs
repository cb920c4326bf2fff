using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Inputs.Hashes;
using TokenSigningBench.Core.Inputs.Tables;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Evidence.Logs;

/// <summary>A server's log, a few lines of one, or a pasted exception.</summary>
internal sealed class LogReader(LoginEndpoints endpoints) : IInputFormat
{
    private const int LinesToRecognise = 2000;

    public bool Recognises(InputStream input)
    {
        using var text = input.PeekText();
        var errors = new ErrorFinder();
        var lines = Enumerable.Range(0, LinesToRecognise).Select(_ => text.ReadLine()).OfType<string>();
        var entries = new LogEntries(errors, _ => { }).Read(lines).ToList();
        if (errors.HasFound || entries.Exists(entry => LogMessages.EventIn(entry.Text) is not (null or Unreadable)))
            return true;

        // The rows of a table of users may begin with a time too.
        var headed = entries.FindAll(entry => entry.Time is not null || entry.Category is not null);
        return headed.Count >= 2 && !headed.Exists(entry => HashFormats.Find(entry.Text).Any()) && !new TextTableReader().Recognises(input);
    }

    public void Read(InputStream input, InputContents contents)
    {
        var errors = new ErrorFinder();
        var skipped = new SkippedLines();
        var entries = new LogEntries(errors, skipped.Add);
        var log = new LogTrace(endpoints);
        using var text = new StreamReader(input, bufferSize: 65_536);
        foreach (var entry in entries.Read(Lines.Read(text, contents)))
        {
            var happened = LogMessages.EventIn(entry.Text);
            if (happened is Unreadable)
                skipped.Add(entry.Line);
            else
                log.Add(entry, happened);
        }

        var trace = log.Finish(new(contents.Name) { LostLines = skipped.Count });
        var isException = errors.HasFound && !log.ShowsTime;
        if (!isException)
            contents.AddUnread(skipped.Count, skipped.First.Order());
        var holds = isException ? "an exception" : $"a log of {Format.Count(entries.LineCount, "line")}";
        contents.Recorded = new(holds, isException ? null : trace) { Errors = errors.FoundIn(contents.Name) };
        FindKeysAndTokens(input, contents);
    }

    private static void FindKeysAndTokens(InputStream input, InputContents contents)
    {
        if (!input.IsSmall)
        {
            contents.Note($"A log of more than {Format.Bytes(Limits.ItemBytes)} is not searched for keys and tokens.");
            return;
        }

        using var text = input.PeekText();
        contents.Try(() => TextScanner.Scan(text.ReadToEnd(), contents, depth: 1));
    }

    private sealed class SkippedLines
    {
        private const int Kept = 20;

        public long Count { get; private set; }
        public List<long> First { get; } = [];

        public void Add(long line)
        {
            if (++Count <= Kept)
                First.Add(line);
        }
    }
}
