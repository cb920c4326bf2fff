using System.Text.Json.Serialization;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Costs;

/// <summary>
/// The cryptography of one request, or of all the requests of one login, by part. Every command counts it here.
/// </summary>
public sealed record RequestCost(LoginModel Model, IReadOnlyList<RequestPart> Parts)
{
    public double HashingMs => Of(PartName.PasswordCheck).Sum(part => part.Ms);

    /// <summary>Every private-key operation.</summary>
    public double SigningMs => Of(PartName.Signing).Concat(Of(PartName.Decryption)).Sum(part => part.Ms);

    public double TotalMs => Parts.Sum(part => part.Ms);

    /// <summary>The best estimate for the user's kind of server, on a machine like this one.</summary>
    public double ServerMs => Parts.Sum(part => part.ServerMs);

    public IEnumerable<RequestPart> Of(PartName name) => Parts.Where(part => part.Name == name);

    public static RequestCost Of(LoginModel model, OperationCosts costs)
    {
        List<RequestPart> parts = [];
        void Add(PartName name, string endpoint, int count, OperationCost? each)
        {
            if (count > 0 && each is not null)
                parts.Add(new(name, endpoint, count, each));
        }

        Add(
            PartName.PasswordCheck,
            model.Flow == Flows.Password ? KeyOperations.Token : "login form",
            model.ChecksPassword ? 1 : 0,
            costs.Hash
        );
        foreach (var step in model.Operations)
        {
            Add(PartName.Signing, step.Endpoint, step.Signatures, costs.Sign);
            Add(PartName.Decryption, step.Endpoint, step.Decryptions, costs.Decrypt);
            Add(
                PartName.ClientSecret,
                step.Endpoint,
                step.Endpoint is KeyOperations.Token or Scenarios.Introspect ? 1 : 0,
                costs.Secret
            );
        }

        return new(model, parts);
    }
}

public enum PartName
{
    PasswordCheck,
    Signing,
    Decryption,
    ClientSecret,
}

public sealed record RequestPart(
    PartName Name,
    string Endpoint,
    [property: JsonIgnore] int Count,
    [property: JsonIgnore] OperationCost Each
)
{
    public string Work => Name == PartName.PasswordCheck ? Each.What : $"{Count} × {Each.What}";
    public double Ms => Count * Each.Native.Ms;
    public TimingSource Source => Each.Native.Source;

    /// <summary>For a server whose speed was studied. The field is named for the first such server.</summary>
    [JsonPropertyName("keycloakMs")]
    public double? StudiedMs => Each.IsGuess ? null : Ms * Each.ServerFactor;

    [JsonIgnore]
    public double ServerMs => Count * Each.ServerMs;
}
