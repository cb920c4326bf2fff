namespace TokenSigningBench.Core.Inputs.Logs;

internal sealed class LogReader : IInputFormat
{
    public bool Recognises(InputStream input) => false;

    public void Read(InputStream input, InputContents contents) { }
}
