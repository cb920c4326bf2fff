using System.Diagnostics;
using System.Reflection;

namespace TokenSigningBench.Benchmarks;

/// <summary>Refuses to time code that the JIT will not optimise.</summary>
public static class OptimizedBuild
{
    public static void Require(Assembly assembly)
    {
        if (assembly.GetCustomAttribute<DebuggableAttribute>() is { IsJITOptimizerDisabled: true })
        {
            throw new MeasurementException(
                "This is a Debug build, and its timings would be wrong. Use: dotnet run -c Release"
            );
        }
    }
}
