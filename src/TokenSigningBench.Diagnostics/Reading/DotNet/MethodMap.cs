using Microsoft.Diagnostics.Tracing.Parsers.Clr;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Names addresses that another session sampled, by the methods that the runtime lists at the end of this one.
/// </summary>
internal sealed class MethodMap
{
    private readonly List<Method> _methods = [];
    private readonly Dictionary<long, string> _assemblies = [];
    private readonly Dictionary<ulong, Frame> _frames = [];
    private bool _isSorted;

    public void Subscribe(ClrRundownTraceEventParser rundown)
    {
        rundown.MethodDCStopVerbose += data =>
            _methods.Add(
                new(
                    data.MethodStartAddress,
                    data.MethodSize,
                    $"{data.MethodNamespace}.{data.MethodName}",
                    data.ModuleID
                )
            );
        rundown.LoaderModuleDCStop += data =>
            _assemblies[data.ModuleID] = Path.GetFileNameWithoutExtension(data.ModuleILPath);
    }

    public List<Frame> Frames(ulong[] addresses, string commandLine) =>
        [
            .. addresses.Select(address =>
                _frames.GetValueOrDefault(address) ?? (_frames[address] = Name(address, commandLine))
            ),
        ];

    private Frame Name(ulong address, string commandLine)
    {
        var byStart = Comparer<Method>.Create((one, other) => one.Start.CompareTo(other.Start));
        if (!_isSorted)
            _methods.Sort(byStart);

        _isSorted = true;
        var found = _methods.BinarySearch(new(address, 0, "", 0), byStart);
        var method = _methods.ElementAtOrDefault(found >= 0 ? found : ~found - 1);
        return method is not null && address <= method.Start + (ulong)method.Size
            ? Frame.Of(method.Name, _assemblies.GetValueOrDefault(method.Module, ""), commandLine)
            : Frame.Unknown;
    }

    private sealed record Method(ulong Start, int Size, string Name, long Module);
}
