using System.Text.Json;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Judging;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>The part of a diagnosis's JSON that a comparison needs.</summary>
/// <param name="Symptoms">Null in one that tsb 2 saved.</param>
public sealed record SavedDiagnosis(
    Provenance Made,
    string Summary,
    Health Health,
    LoginStatistics Logins,
    IReadOnlyList<Cause> Causes,
    IReadOnlyList<Coverage> Coverage,
    IReadOnlyList<SymptomEntry>? Symptoms = null
)
{
    public const int CurrentFormat = 1;

    private const int LargestBytes = 64 << 20;

    private static readonly JsonSerializerOptions Strict = new(Json.Options)
    {
        RespectRequiredConstructorParameters = true,
    };

    /// <summary>Null if the path is not a diagnosis at all.</summary>
    public static SavedDiagnosis? Read(string path)
    {
        var json = File.Exists(path)
            ? JsonMembers.ParseOrNothing(SmallFile.ReadText(path, LargestBytes, path))
            : default;
        if (json.Member("findings").ValueKind != JsonValueKind.Array)
            return null;
        if (json.Number("formatVersion") is not { } version)
        {
            throw new InputException(
                $"{path} has no formatVersion, so it is from before tsb 2.0. Run that diagnosis again."
            );
        }
        if (version > CurrentFormat)
        {
            throw new InputException(
                $"{path} has format version {version}, and this tsb reads up to {CurrentFormat}. Update tsb."
            );
        }
        if (json.Member("logins").ValueKind == JsonValueKind.Undefined)
            throw new InputException($"{path} has no logins to compare. Diagnose a URL, a process, a log or a trace.");
        try
        {
            return json.Deserialize<SavedDiagnosis>(Strict);
        }
        catch (JsonException error)
        {
            throw new InputException(
                $"{path} is damaged: {Format.Shorten(error.Path ?? "$")} is missing something or has the wrong type."
            );
        }
    }
}
