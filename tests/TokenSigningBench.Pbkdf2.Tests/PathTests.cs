using System.Security.Cryptography;
using System.Text;
using CsCheck;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>
/// Forces each path in turn. A vector width that the CPU lacks runs in the runtime's software fallback.
/// </summary>
public sealed class PathTests
{
    private static readonly string[] Hashes = ["SHA1", "SHA256", "SHA384", "SHA512"];

    private static readonly Gen<Pbkdf2Request> Request = Gen.Select(
        Gen.Byte.Array[0, 300],
        Gen.Byte.Array[0, 300],
        Gen.Int[1, 50],
        Gen.Int[0, 200],
        (password, salt, iterations, length) => new Pbkdf2Request(password, salt, iterations, new byte[length])
    );

    // The scalar path is for SHA-512 alone, and has no software fallback.
    internal static IEnumerable<(Pbkdf2Path Path, string Hash)> Available =>
        from path in Enum.GetValues<Pbkdf2Path>()
        from hash in Hashes
        where path != Pbkdf2Path.Scalar || (hash == "SHA512" && Sha512Kernel.IsSupported)
        select (path, hash);

    public static TheoryData<Pbkdf2Path> Paths =>
        [.. Enum.GetValues<Pbkdf2Path>().Where(path => path != Pbkdf2Path.Scalar)];

    public static TheoryData<Pbkdf2Path, string> PathsAndHashes => [.. Available];

    [Theory]
    [MemberData(nameof(PathsAndHashes))]
    public void The_rfc_vectors_hold(Pbkdf2Path path, string hash)
    {
        foreach (
            var (_, password, salt, iterations, hex) in Pbkdf2Vectors
                .All.Select(row => row.Data)
                .Where(row => row.Item1 == hash)
        )
        {
            var derived = new byte[hex.Length / 2];
            Forced(path, hash)
                .Derive(
                    new Batch(
                        new Derivation(
                            Encoding.UTF8.GetBytes(password),
                            Encoding.UTF8.GetBytes(salt),
                            iterations,
                            derived
                        )
                    )
                );
            Assert.Equal(Convert.FromHexString(hex), derived);
        }
    }

    [Theory]
    [MemberData(nameof(PathsAndHashes))]
    public void Batches_equal_the_framework(Pbkdf2Path path, string hash)
    {
        foreach (var size in new[] { 0, 1, 2, 3, 5, 8, 15, 16, 17, 31, 40 })
        {
            var batch = Request.Take(2 * size).Skip(size).ToArray();
            Forced(path, hash).Derive(new Batch(batch));
            AssertRight(batch, hash);
        }
    }

    [Theory]
    [MemberData(nameof(PathsAndHashes))]
    public void Every_length_of_password_salt_and_output_equals_the_framework(Pbkdf2Path path, string hash)
    {
        var bytes = Gen.Byte.Array[301].Take(1).Single();
        Pbkdf2Request[] batch =
        [
            .. Enumerable
                .Range(0, 301)
                .Select(n => new Pbkdf2Request(
                    bytes.AsMemory(0, n),
                    bytes.AsMemory(n + 1),
                    1 + (n % 3),
                    new byte[n % 201]
                )),
        ];

        Forced(path, hash).Derive(new Batch(batch));

        AssertRight(batch, hash);
    }

    [Theory]
    [InlineData("SHA1")]
    [InlineData("SHA256")]
    [InlineData("SHA384")]
    [InlineData("SHA512")]
    public void The_chosen_paths_equal_the_framework_on_many_threads(string hash) =>
        Parallel.ForEach(
            Request.Array[0, 40].Take(12).ToList(),
            requests =>
            {
                Pbkdf2Request[] batch =
                [
                    .. requests.Select(request => request with { Iterations = request.Iterations * 3 }),
                ];
                FastPbkdf2.DeriveMany(batch, new(hash));
                AssertRight(batch, hash);
            }
        );

    // Invented costs: a pass of eight lanes takes as long as five single blocks.
    [Theory]
    [InlineData(new[] { 900 }, "Framework×1")]
    [InlineData(new[] { 900, 900, 900, 900 }, "Framework×1 Framework×1 Framework×1 Framework×1")]
    [InlineData(new[] { 900, 900, 900, 900, 900, 900, 900, 900, 900 }, "Lanes256×8 Framework×1")]
    [InlineData(new[] { 100, 100, 100, 90_000, 100, 100, 100, 100 }, "Framework×1 Lanes256×7")]
    [InlineData(new[] { 2, 2, 2 }, "Framework×1 Framework×1 Framework×1")]
    public void Lanes_are_used_only_where_they_are_quicker(int[] iterations, string expected)
    {
        List<string> calls = [];
        var kernels = new Kernels(
            new Recorder(Pbkdf2Path.Framework, 1, calls),
            [new Recorder(Pbkdf2Path.Lanes256, 8, calls)]
        );

        new Engine(kernels, kernel => kernel.Lanes == 1 ? 1 : 5).Derive(
            new Batch([.. iterations.Select(count => new Pbkdf2Request(default, default, count, new byte[32]))])
        );

        Assert.Equal(expected, string.Join(' ', calls));
    }

    [Fact]
    public void A_kernel_with_wrong_answers_fails_its_self_test()
    {
        Assert.False(KernelTrial.GivesKnownAnswers(new Recorder(Pbkdf2Path.Lanes256, 8, [])));
        Assert.All(
            Engine.For(HashAlgorithmName.SHA256)!.Kernels.Fast,
            kernel => Assert.True(KernelTrial.GivesKnownAnswers(kernel))
        );
    }

    internal static Engine Forced(Pbkdf2Path path, string hash)
    {
        Assert.SkipWhen(path == Pbkdf2Path.LibCrypto && !OperatingSystem.IsLinux(), "libcrypto is used only on Linux.");
        var kernels = Engine.For(new(hash))!.Kernels;

        Assert.Contains(kernels.Fast.Append(kernels.Framework), kernel => kernel.Path == path);
        return new(kernels, kernel => kernel.Path == path ? 1 : double.PositiveInfinity) { SkipsShortWork = false };
    }

    private static void AssertRight(Pbkdf2Request[] batch, string hash) =>
        Assert.All(
            batch,
            request =>
                Assert.Equal(
                    Rfc2898DeriveBytes.Pbkdf2(
                        request.Password.Span,
                        request.Salt.Span,
                        request.Iterations,
                        new(hash),
                        request.Destination.Length
                    ),
                    request.Destination.ToArray()
                )
        );

    private sealed class Recorder(Pbkdf2Path path, int lanes, List<string> calls)
        : Kernel(path, HashAlgorithmName.SHA256, 32, lanes)
    {
        public override void Derive(Batch batch, scoped ReadOnlySpan<int> requests) =>
            calls.Add($"{Path}×{requests.Length}");
    }
}
