namespace TokenSigningBench.Core.Inputs.Exports;

internal sealed class ExportReader : IInputFormat
{
    public bool Recognises(InputStream input) => false;

    public void Read(InputStream input, InputContents contents) { }
}
