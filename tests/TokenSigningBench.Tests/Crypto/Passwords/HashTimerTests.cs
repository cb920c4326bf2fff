using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Crypto.Passwords;

public sealed class HashTimerTests
{
    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Only_code_that_starts_unoptimised_is_run_before_it_is_timed(bool startsOptimised)
    {
        List<int?> costs = [];
        var counting = new HashImplementation(
            "counting",
            "",
            (setting, _, _) =>
            {
                costs.Add(setting.Cost);
                return [];
            }
        )
        {
            StartsOptimised = startsOptimised,
        };

        HashTimer.Here.Run(PasswordSchemes.ParseSetting("", "bcrypt:12"), counting, Effort.Exactly(1));

        int?[] expected = startsOptimised ? [12] : [4, 12];
        Assert.Equal(expected, costs.Distinct());
    }
}
