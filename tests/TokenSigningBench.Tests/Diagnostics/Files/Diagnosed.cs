using System.Text;
using System.Text.Json.Nodes;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>What `tsb diagnose` says of one file.</summary>
internal sealed record Diagnosed(JsonNode Json, string Text)
{
    public List<string> Causes =>
        [.. Json["causes"]!.AsArray().Select(cause => $"{cause!["id"]} {cause["basis"]}: {cause["where"]}")];
    public JsonNode First => Json["causes"]![0]!;
    public string Everything => Json.ToJsonString() + Text;

    public static Task<Diagnosed> Of(string text) => Of(Encoding.UTF8.GetBytes(text));

    public static async Task<Diagnosed> Of(byte[] content)
    {
        using var folder = new TempFolder();
        return await OfFile(folder.Write("server.log", content));
    }

    public static async Task<Diagnosed> OfFile(string path) =>
        new(
            (await Tsb.RunInvented("diagnose", path, "--json")).Json,
            (await Tsb.RunInvented("diagnose", path, "--details")).Text
        );
}
