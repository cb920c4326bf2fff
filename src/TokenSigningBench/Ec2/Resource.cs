namespace TokenSigningBench.Ec2;

internal enum ResourceKind
{
    Instance,
    KeyPair,
    SecurityGroup,
}

/// <param name="Id">For a key pair, its name.</param>
internal sealed record Resource(ResourceKind Kind, string Id)
{
    public static Resource Instance(string id) => new(ResourceKind.Instance, id);

    public static Resource KeyPair(string name) => new(ResourceKind.KeyPair, name);

    public static Resource Group(string id) => new(ResourceKind.SecurityGroup, id);

    public override string ToString() => Kind == ResourceKind.KeyPair ? $"the key pair {Id}" : Id;
}
