using YamlDotNet.Serialization;
using YamlDotNet.Serialization.NamingConventions;

namespace TokenSigningBench.Diagnostics.Model;

/// <summary>What we know of other people's software is data, in the folder Data.</summary>
internal static class DataFile
{
    private static readonly IDeserializer Yaml = new DeserializerBuilder()
        .WithNamingConvention(CamelCaseNamingConvention.Instance)
        .WithEnumNamingConvention(HyphenatedNamingConvention.Instance)
        .Build();

    public static T Read<T>(string name) => Yaml.Deserialize<T>(Text(name));

    public static string Text(string name)
    {
        using var text = new StreamReader(typeof(DataFile).Assembly.GetManifestResourceStream(name)!);
        return text.ReadToEnd();
    }
}
