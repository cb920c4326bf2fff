namespace TokenSigningBench.Crypto.Passwords;

/// <summary>A scheme with no cost to raise, which is therefore always too weak.</summary>
public abstract class CostlessScheme(string name, string displayName, int derivedBytes)
    : PasswordScheme(name, displayName)
{
    public override string CostSyntax => $"{Name}:";

    public HashSetting Only => new(Name) { DerivedBytes = derivedBytes };

    public override string FormatCost(HashSetting setting) => "";

    public override HashSetting? ParseCost(string cost) => cost.Length == 0 ? Only : null;

    public override double Work(HashSetting setting) => 1;

    public override HashSetting Shrink(HashSetting setting, double work) => setting;
}
