using System.Reflection;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Tests;

[Collection(nameof(DropInTests))]
[CollectionDefinition(nameof(DropInTests), DisableParallelization = true)]
public sealed class DropInTests
{
    private static readonly HashAlgorithmName Sha256 = HashAlgorithmName.SHA256;

    [Fact]
    public void Every_overload_is_there_with_the_same_parameter_names()
    {
        static IEnumerable<string> Overloads(Type type) =>
            type.GetMethods(BindingFlags.Public | BindingFlags.Static)
                .Where(method => method.Name == "Pbkdf2")
                .Select(method =>
                    $"{method.ReturnType} {string.Join(", ", method.GetParameters().Select(parameter => parameter.ToString()))}"
                )
                .Order(StringComparer.Ordinal);

        Assert.Equal(Overloads(typeof(Rfc2898DeriveBytes)), Overloads(typeof(FastPbkdf2)));
    }

    [Fact]
    public void Every_overload_gives_the_same_bytes_or_the_same_exception()
    {
        var cases =
            from text in new[] { null, "", "pässword", "lone \ud800", new string('é', 200) }
            from salt in new[] { null, [], new byte[16] }
            from iterations in new[] { -1, 0, 1, 70 }
            from name in new[] { null, "", "MD5", "sha256", "SHA1", "SHA384", "SHA3-256" }
            from length in new[] { -1, 0, 50 }
            select (text, salt, iterations, hash: new HashAlgorithmName(name), length);

        foreach (var (text, salt, iterations, hash, length) in cases)
        {
            var bytes = text is null ? null : System.Text.Encoding.UTF8.GetBytes(text);
            Same(
                () => Rfc2898DeriveBytes.Pbkdf2(text!, salt!, iterations, hash, length),
                () => FastPbkdf2.Pbkdf2(text!, salt!, iterations, hash, length)
            );
            Same(
                () => Rfc2898DeriveBytes.Pbkdf2(bytes!, salt!, iterations, hash, length),
                () => FastPbkdf2.Pbkdf2(bytes!, salt!, iterations, hash, length)
            );
            Same(
                () => Rfc2898DeriveBytes.Pbkdf2(text.AsSpan(), salt, iterations, hash, length),
                () => FastPbkdf2.Pbkdf2(text.AsSpan(), salt, iterations, hash, length)
            );
            Same(
                () => Rfc2898DeriveBytes.Pbkdf2(bytes.AsSpan(), salt, iterations, hash, length),
                () => FastPbkdf2.Pbkdf2(bytes.AsSpan(), salt, iterations, hash, length)
            );
            Same(
                Into(length, to => Rfc2898DeriveBytes.Pbkdf2(text.AsSpan(), salt, to, iterations, hash)),
                Into(length, to => FastPbkdf2.Pbkdf2(text.AsSpan(), salt, to, iterations, hash))
            );
            Same(
                Into(length, to => Rfc2898DeriveBytes.Pbkdf2(bytes.AsSpan(), salt, to, iterations, hash)),
                Into(length, to => FastPbkdf2.Pbkdf2(bytes.AsSpan(), salt, to, iterations, hash))
            );
        }
    }

    [Fact]
    public void The_output_may_overwrite_the_input() =>
        Same(
            Into(
                100,
                buffer => Rfc2898DeriveBytes.Pbkdf2(buffer.AsSpan(0, 10), buffer.AsSpan(10, 16), buffer, 100, Sha256)
            ),
            Into(100, buffer => FastPbkdf2.Pbkdf2(buffer.AsSpan(0, 10), buffer.AsSpan(10, 16), buffer, 100, Sha256))
        );

    [Fact]
    public void A_bad_batch_writes_nothing()
    {
        var destination = new byte[32];

        Assert.Throws<ArgumentOutOfRangeException>(() =>
            FastPbkdf2.DeriveMany(
                [new(default, default, 100, destination), new(default, default, 0, new byte[1])],
                Sha256
            )
        );
        Assert.Throws<CryptographicException>(() => FastPbkdf2.DeriveMany([], HashAlgorithmName.MD5));
        Assert.Equal(new byte[32], destination);
    }

    [Fact]
    public void Callers_can_see_and_force_the_path()
    {
        Assert.Null(FastPbkdf2.FallbackReason);
        Assert.Equal(Pbkdf2Path.Framework, FastPbkdf2.GetPath(HashAlgorithmName.SHA3_256));
        FastPbkdf2.ForceFramework = true;
        try
        {
            Assert.Equal(Pbkdf2Path.Framework, FastPbkdf2.GetPath(Sha256, blocks: 16));
            Assert.Contains("forced", FastPbkdf2.FallbackReason);
        }
        finally
        {
            FastPbkdf2.ForceFramework = false;
        }
    }

    internal static void Same<T>(Func<T> theirs, Func<T> ours) => Assert.Equal(Outcome(theirs), Outcome(ours));

    private static Func<byte[]> Into(int length, Action<byte[]> derive) =>
        () =>
        {
            var destination = new byte[Math.Max(length, 0)];
            derive(destination);
            return destination;
        };

    private static string Outcome<T>(Func<T> call)
    {
        try
        {
            return call() switch
            {
                byte[] bytes => Convert.ToHexString(bytes),
                var other => $"{other}",
            };
        }
        catch (Exception error)
        {
            return $"{error.GetType()}: {error.Message}";
        }
    }
}
