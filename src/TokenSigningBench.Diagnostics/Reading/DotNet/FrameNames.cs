using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>Names the frames of stacks, once the runtime has listed its methods.</summary>
internal sealed class FrameNames(TraceLog log, string commandLine)
{
    // TraceEvent adds this to the name of a precompiled assembly.
    private const string Precompiled = ".il";

    private readonly Dictionary<MethodIndex, Frame> _frames = [];

    /// <summary>The server whose code was on the stacks named so far.</summary>
    public ServerProfile? Server => ServerProfiles.All.FirstOrDefault(server => server.Namespaces.Any(WasSeen));

    public IEnumerable<Frame> Of(CallStackIndex stack)
    {
        for (; stack != CallStackIndex.Invalid; stack = log.CallStacks.Caller(stack))
        {
            var address = log.CallStacks.CodeAddressIndex(stack);
            var method = log.CodeAddresses.MethodIndex(address);
            if (!_frames.TryGetValue(method, out var frame))
            {
                var code = log.CodeAddresses[address];
                var assembly = code.ModuleName.EndsWith(Precompiled, StringComparison.Ordinal)
                    ? code.ModuleName[..^Precompiled.Length]
                    : code.ModuleName;
                _frames[method] = frame = Frame.Of(code.FullMethodName, assembly, commandLine);
            }

            yield return frame;
        }
    }

    private bool WasSeen(string space) =>
        _frames.Values.Any(frame => !frame.IsOwn && frame.Name.StartsWith($"{space}.", StringComparison.Ordinal));
}
