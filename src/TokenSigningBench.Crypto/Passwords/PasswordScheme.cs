using System.Globalization;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>A password hashing scheme: its implementations, and how its cost grows with its parameters.</summary>
public abstract class PasswordScheme(string name, string displayName)
{
    /// <summary>A setting that needs more than this is never run.</summary>
    public const double MostMemoryBytes = 1 << 30;

    public string Name { get; } = name;

    public string DisplayName { get; } = displayName;

    /// <summary>
    /// At least two, so that one can check another. The first is the one that a .NET server would use.
    /// </summary>
    public abstract IReadOnlyList<HashImplementation> Implementations { get; }

    public abstract KnownAnswer KnownAnswer { get; }

    /// <summary>A salt that every implementation takes.</summary>
    public virtual byte[] SampleSalt => SampleCredentials.Salt;

    /// <summary>The cost as ids and the command line spell it: <c>100000</c>.</summary>
    public abstract string FormatCost(HashSetting setting);

    /// <summary>The reverse of <see cref="FormatCost"/>; null if the text is no valid cost.</summary>
    public abstract HashSetting? ParseCost(string cost);

    /// <summary>An example of the scheme with its cost, for an error message.</summary>
    public abstract string CostSyntax { get; }

    /// <summary>The cost in words: <c>100,000 iterations</c>.</summary>
    public abstract string DescribeCost(HashSetting setting);

    /// <summary>A number in proportion to the CPU time of one check. A unit takes very roughly a microsecond.</summary>
    public abstract double Work(HashSetting setting);

    /// <summary>
    /// The setting, made cheaper until its <see cref="Work"/> is about <paramref name="work"/> or it can shrink no
    /// more.
    /// </summary>
    public abstract HashSetting Shrink(HashSetting setting, double work);

    /// <summary>
    /// The strongest setting within this work and memory, or null for a scheme that we do not calibrate.
    /// </summary>
    public virtual HashSetting? Strongest(double work, long memoryKiB) => null;

    /// <summary>The memory of one check, where it is enough to matter.</summary>
    public virtual double MemoryBytes(HashSetting setting) => 0;

    /// <summary>Whether the setting has every parameter of this scheme, each within its range.</summary>
    public bool IsComplete(HashSetting setting) => ParseCost(FormatCost(setting)) is not null;

    public string Describe(HashSetting setting) => $"{DisplayName}, {DescribeCost(setting)}";

    /// <summary>
    /// Proves that the implementation gives the published answer, and agrees with a second one on this very input.
    /// </summary>
    /// <exception cref="MeasurementException">It does not.</exception>
    public void Check(HashImplementation implementation, HashSetting setting, byte[] password, byte[] salt)
    {
        CheckKnownAnswer(implementation);
        var second = Implementations.First(other => other != implementation && other.Supports(setting));
        if (
            !implementation
                .Derive(setting, password, salt)
                .AsSpan()
                .SequenceEqual(second.Derive(setting, password, salt))
        )
        {
            throw new MeasurementException(
                $"{implementation.DisplayName} and {second.DisplayName} disagree on {Describe(setting)}."
            );
        }
    }

    public void CheckKnownAnswer(HashImplementation implementation)
    {
        var known = KnownAnswer;
        if (Convert.ToHexStringLower(implementation.Derive(known.Setting, known.Password, known.Salt)) != known.Hex)
        {
            throw new MeasurementException(
                $"{implementation.DisplayName} does not give the {DisplayName} answer of {known.Source}."
            );
        }
    }

    public override string ToString() => Name;

    /// <summary>
    /// Reads named numbers in order, as in <c>m19456-t2</c> or <c>m=19456,t=2</c>; null if the text is anything else.
    /// </summary>
    protected static int[]? Numbers(string cost, params string[] names)
    {
        var parts = cost.Split('-', ',');
        if (parts.Length != names.Length)
            return null;

        var numbers = new int[names.Length];
        foreach (var (i, name) in names.Index())
        {
            if (!parts[i].StartsWith(name, StringComparison.Ordinal))
                return null;
            if (
                !int.TryParse(
                    parts[i][name.Length..].TrimStart('='),
                    NumberStyles.None,
                    CultureInfo.InvariantCulture,
                    out numbers[i]
                )
            )
            {
                return null;
            }
        }
        return numbers;
    }
}
