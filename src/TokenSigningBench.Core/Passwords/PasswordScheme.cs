namespace TokenSigningBench.Core.Passwords;

/// <summary>A password hashing scheme: its implementations, and how its cost grows with its parameters.</summary>
public abstract class PasswordScheme(string name, string displayName)
{
    public string Name { get; } = name;

    public string DisplayName { get; } = displayName;

    /// <summary>At least two, so that one can check another. The first is the one that a .NET server would use.</summary>
    public abstract IReadOnlyList<HashImplementation> Implementations { get; }

    public abstract KnownAnswer KnownAnswer { get; }

    /// <summary>The cost as ids and the command line spell it: <c>100000</c>.</summary>
    public abstract string FormatCost(HashSetting setting);

    /// <summary>The cost in words: <c>100,000 iterations</c>.</summary>
    public abstract string DescribeCost(HashSetting setting);

    /// <summary>A number in proportion to the CPU time of one check. A unit takes very roughly a microsecond.</summary>
    public abstract double Work(HashSetting setting);

    /// <summary>The setting, made cheaper until its <see cref="Work"/> is about <paramref name="work"/> or it can shrink no more.</summary>
    public abstract HashSetting Shrink(HashSetting setting, double work);

    public string Describe(HashSetting setting) => $"{DisplayName}, {DescribeCost(setting)}";

    /// <summary>Proves that the implementation gives the published answer, and agrees with a second one on this very input.</summary>
    /// <exception cref="MeasurementException">It does not.</exception>
    public void Check(HashImplementation implementation, HashSetting setting, byte[] password, byte[] salt)
    {
        var known = KnownAnswer;
        if (Convert.ToHexStringLower(implementation.Derive(known.Setting, known.Password, known.Salt)) != known.Hex)
            throw new MeasurementException($"{implementation.DisplayName} does not give the {DisplayName} answer of {known.Source}.");

        var second = Implementations.First(other => other != implementation);
        if (!implementation.Derive(setting, password, salt).AsSpan().SequenceEqual(second.Derive(setting, password, salt)))
            throw new MeasurementException($"{implementation.DisplayName} and {second.DisplayName} disagree on {Describe(setting)}.");
    }

    public override string ToString() => Name;
}
