namespace TokenSigningBench.Tests.Commands;

/// <summary>No option destroys the only copy of a private key.</summary>
public sealed class KeyBackupTests : IDisposable
{
    private const string New = "certs new --key ec-p256 --out @keys --password-file @password";

    private readonly TempFolder _temp = new();

    public KeyBackupTests() => _temp.Write("password", "a password");

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task Each_force_keeps_the_files_before_it_private_and_says_where()
    {
        await Run(New);
        var first = Keys();
        var shown = await Run($"{New} --force");
        var second = Keys();
        var json = (await Run($"{New} --force --json")).Json;

        var last = Keys();
        Assert.All(first, file => Assert.Equal(file.Value, last[$"{file.Key}.old"]));
        Assert.All(first.Keys, path => Assert.Equal(second[path], last[$"{path}.old2"]));
        Assert.Contains("signing.pfx.old", shown.Out);
        Assert.Equal(
            first.Keys.Select(path => $"{path}.old2").Order(),
            json["backups"]!.AsArray().Select(path => $"{path}").Order()
        );
        foreach (var name in new[] { "signing.pfx.old", "signing.key.old", "signing.pfx.old2", "signing.key.old2" })
        {
            if (!OperatingSystem.IsWindows())
            {
                Assert.Equal(
                    UnixFileMode.UserRead | UnixFileMode.UserWrite,
                    File.GetUnixFileMode(_temp[$"keys/{name}"])
                );
            }
        }
    }

    [Fact]
    public async Task A_force_that_fails_midway_leaves_the_folder_as_it_was()
    {
        await Run(New);
        File.Delete(_temp["keys/signing.key"]);
        Directory.CreateDirectory(_temp["keys/signing.key"]);
        var before = Keys();

        (await Run($"{New} --force")).AssertRefused("signing.key");

        Assert.Equal(before, Keys());
    }

    [Theory]
    [InlineData("", "a rotation never replaces it")]
    [InlineData(" --force", "--force")]
    public async Task A_rotation_never_replaces_the_key_in_use(string more, string message)
    {
        await Run(New);
        var before = Keys();

        var run = await Run(
            $"certs rotate --from @keys/signing.crt --server openiddict --out @keys --name signing --password-file @password{more}"
        );

        run.AssertRefused(message);
        Assert.Equal(before, Keys());
    }

    [Fact]
    public async Task A_forced_realm_keeps_the_export_before_it()
    {
        _temp.Write("realm.json", Samples.PrivatePem());

        var run = await Run("load --make-realm @realm.json --force");

        Assert.Contains("realm.json.old", run.Error);
        Assert.Equal(Samples.PrivatePem(), File.ReadAllText(_temp["realm.json.old"]));
    }

    private SortedDictionary<string, string> Keys() =>
        new(
            Directory
                .GetFiles(_temp["keys"])
                .ToDictionary(path => path, path => Convert.ToHexString(File.ReadAllBytes(path)))
        );

    private Task<Tsb> Run(string line) =>
        Tsb.RunInvented([.. line.Split(' ').Select(word => word.StartsWith('@') ? _temp[word[1..]] : word)]);
}
