using System.Text.Json;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>One file of a kind of export, while it is read.</summary>
/// <param name="tally">Where all files of its kind are counted.</param>
internal abstract class Export(Tally tally)
{
    public Tally Tally => tally;

    public long Records { get; protected set; }

    /// <returns>Whether the text was whole.</returns>
    public virtual bool Read(TextReader text, InputContents contents) =>
        JsonChunks.ReadWhatIsThere(text, (value, _) => Walk(value, contents));

    /// <summary>What it held. Null if that was no recording after all.</summary>
    public abstract string? Describe(InputContents contents);

    /// <returns>Whether the object or array is one of its records.</returns>
    protected abstract bool TryRead(JsonElement value, InputContents contents);

    private void Walk(JsonElement value, InputContents contents)
    {
        if (value.ValueKind is not (JsonValueKind.Array or JsonValueKind.Object) || TryRead(value, contents))
            return;

        var inside =
            value.ValueKind == JsonValueKind.Array
                ? value.Items()
                : value.EnumerateObject().Select(member => member.Value);
        foreach (var inner in inside)
            Walk(inner, contents);
    }
}
