using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2.Tests;

public sealed class FipsTests
{
    [Theory]
    [InlineData(true, false, "default", "is in FIPS mode, and")]
    [InlineData(null, true, "fips", "is in FIPS mode, and")]
    [InlineData(null, false, "default", "could not be told")]
    [InlineData(false, null, "default", "could not be told")]
    [InlineData(false, false, null, "could not be told")]
    [InlineData(false, false, "symcryptprovider", "symcryptprovider")]
    public void Anything_but_a_clear_no_sends_all_to_the_framework(
        bool? system,
        bool? openSsl,
        string? provider,
        string reason
    ) => Assert.Contains(reason, Fallback.Judge(() => new(system, openSsl, provider)));

    [Fact]
    public void A_question_that_throws_is_no_answer() =>
        Assert.Contains("could not be told", Fallback.Judge(() => throw new DllNotFoundException()));

    [Fact]
    public void The_kernels_flag_is_off_only_if_it_says_so_or_does_not_exist()
    {
        Assert.False(Fips.InKernel(() => "0\n"));
        Assert.False(Fips.InKernel(() => throw new DirectoryNotFoundException()));
        Assert.True(Fips.InKernel(() => "1\n"));
        Assert.Null(Fips.InKernel(() => ""));
        Assert.Null(Fips.InKernel(() => throw new UnauthorizedAccessException()));
    }

    [Fact]
    public void A_kernel_that_throws_is_never_used()
    {
        var real = Engine.For(new("SHA256"))!.Kernels;
        List<string> reasons = [];
        var broken = new ScriptedKernel(lanes: 1) { OnAdvance = _ => throw new InvalidProgramException() };

        Assert.Equal(double.PositiveInfinity, new KernelTrial(real with { Fast = [broken] }, reasons.Add).Cost(broken));
        Assert.Contains("failed for SHA256", Assert.Single(reasons));
    }
}
