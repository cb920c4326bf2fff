using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Tests.Support;

internal static class Snapshots
{
    /// <summary>When, where and with what a report was made differs from run to run.</summary>
    [ModuleInitializer]
    internal static void HideProvenance() =>
        VerifierSettings.AddScrubber(text =>
        {
            var steady = Regex.Replace(
                $"{text}",
                @"Made\s+at\s.*?\stsb\s+\d+\.\d+\.\d+(?:,.*?\.(?=\s*\n\s*(?:\n|\{|Add|\z))|\.)|""made"": \{.*?\}",
                "(made)",
                RegexOptions.Singleline
            );
            text.Clear().Append(steady);
        });
}
