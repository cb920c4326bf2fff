using System.Globalization;
using System.Text;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>
/// bcrypt (Provos and Mazières, 1999). Each step of the cost doubles the time. It reads 72 bytes of the password.
/// </summary>
public sealed class BcryptScheme : PasswordScheme
{
    public const int LeastCost = 4,
        GreatestCost = 31;

    private const int OutputBytes = 23;
    private const string Alphabet = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    private const string Base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    private BcryptScheme()
        : base("bcrypt", "bcrypt") { }

    public static BcryptScheme Instance { get; } = new();

    public override IReadOnlyList<HashImplementation> Implementations { get; } =
    [
        new("bcrypt-net", "BCrypt.Net", DeriveWithBcryptNet),
        new("bouncy-castle", "Bouncy Castle", DeriveWithBouncyCastle),
    ];

    public override KnownAnswer KnownAnswer =>
        new(
            "Openwall's crypt_blowfish",
            At(5),
            SampleCredentials.Bytes("U*U"),
            Decode("CCCCCCCCCCCCCCCCCCCCC."),
            Convert.ToHexStringLower(Decode("E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW"))
        );

    public override string CostSyntax => $"bcrypt:12 (a cost from {LeastCost} to {GreatestCost})";

    public HashSetting At(int cost) => new(Name) { Cost = cost, DerivedBytes = OutputBytes };

    public override string FormatCost(HashSetting setting) => $"{setting.Cost}";

    public override HashSetting? ParseCost(string cost) =>
        Numbers(cost, "") is [>= LeastCost and <= GreatestCost and var value] ? At(value) : null;

    public override string DescribeCost(HashSetting setting) => $"cost {setting.Cost}";

    public override double Work(HashSetting setting) => 64 * Math.Pow(2, setting.RequireCost());

    public override HashSetting Shrink(HashSetting setting, double work) =>
        At(Math.Min(setting.RequireCost(), Strongest(work, 0).RequireCost()));

    public override HashSetting Strongest(double work, long memoryKiB) =>
        At((int)Math.Clamp(Math.Floor(Math.Log2(work / 64)), LeastCost, GreatestCost));

    // BCrypt.Net speaks only the stored form, in which the last 31 characters are the hash.
    private static byte[] DeriveWithBcryptNet(HashSetting setting, byte[] password, byte[] salt)
    {
        var prefix = string.Create(CultureInfo.InvariantCulture, $"$2b${setting.Cost:00}${Encode(salt)}");
        return Decode(BCrypt.Net.BCrypt.HashPassword(Encoding.UTF8.GetString(password), prefix)[^31..]);
    }

    private static byte[] DeriveWithBouncyCastle(HashSetting setting, byte[] password, byte[] salt)
    {
        byte[] key = [.. password.Append((byte)0).Take(72)];
        return Org.BouncyCastle.Crypto.Generators.BCrypt.Generate(
            key,
            salt,
            setting.RequireCost(),
            addTerminator: false
        )[..OutputBytes];
    }

    // bcrypt's base64 is the usual one with another alphabet and no padding. BCrypt.Net keeps its own private.
    private static string Encode(byte[] bytes) =>
        string.Concat(
            Convert.ToBase64String(bytes).TrimEnd('=').Select(letter => Alphabet[Base64Alphabet.IndexOf(letter)])
        );

    private static byte[] Decode(string text) =>
        Convert.FromBase64String(
            string.Concat(text.Select(letter => Base64Alphabet[Alphabet.IndexOf(letter)]))
                .PadRight((text.Length + 3) & ~3, '=')
        );
}
