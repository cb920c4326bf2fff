using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Tests.Support;

/// <summary>
/// Seeded damage to a sample: cuts, splices, changed bytes and extreme values. TSB_MUTATIONS multiplies their number.
/// </summary>
public static partial class Mutations
{
    private static readonly string[] Extremes =
    [
        "0",
        "-1",
        "1e999",
        "99999999999999999999",
        "9223372036854775807",
        "null",
        "\"\"",
        "[]",
        "{}",
        "NaN",
        "\\ud800",
    ];

    private static readonly int Factor = int.Parse(
        Environment.GetEnvironmentVariable("TSB_MUTATIONS") ?? "1",
        CultureInfo.InvariantCulture
    );

    public static IEnumerable<byte[]> Of(byte[] seed, int count)
    {
        var random = new Random(20260101);

        // Latin-1 has one character for each byte, so these are offsets in the seed.
        var values = Value().Matches(Encoding.Latin1.GetString(seed));
        for (var i = 0; i < count * Factor; i++)
        {
            // Structure is densest at the start, so that is where half of the changes go.
            var at = random.Next(i % 2 == 0 ? Math.Min(120, seed.Length) : seed.Length);
            var to = Math.Min(seed.Length, at + random.Next(1, 40));
            yield return random.Next(8) switch
            {
                0 => seed[..at],
                1 => [.. seed[..at], .. seed[to..]],
                2 => [.. seed[..to], .. seed[at..]],
                3 => [.. seed[..at], "\"{[$.=9\n\\"u8[random.Next(9)], .. seed[(at + 1)..]],
                4 => [.. seed[..at], .. seed[random.Next(seed.Length)..]],
                5 or 6 when values.Count > 0 => Replace(
                    seed,
                    values[random.Next(values.Count)],
                    Extremes[random.Next(Extremes.Length)]
                ),
                _ => [.. seed[..at], (byte)random.Next(256), .. seed[(at + 1)..]],
            };
        }
    }

    private static byte[] Replace(byte[] seed, Match value, string with) =>
        [.. seed[..value.Index], .. Encoding.ASCII.GetBytes(with), .. seed[(value.Index + value.Length)..]];

    [GeneratedRegex(@"\d+|""[^""\d]*""")]
    private static partial Regex Value();
}
