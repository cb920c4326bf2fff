using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rotation;

/// <summary>The dates of a change of key, then what to do on each.</summary>
public static class RotationReport
{
    public static Document Build(RotationPlan plan)
    {
        var encrypts = plan.Use == FoundKey.ForEncryption;
        var from = Format.List(plan.OldKeys.Select(old => old.Key.DisplayName).Distinct(), "or");
        var dates = plan.Phases.Select(
            (phase, index) => $"{phase.Name} {(index == 0 ? "now" : $"from {Format.Moment(phase.NotBefore)}")}"
        );
        List<Block> blocks =
        [
            new Paragraph(
                $"Do this: change {(encrypts ? "the encryption key " : "")}from {from} to {plan.Key} with "
                    + $"{plan.Algorithm} in three phases, so that no token fails: {string.Join(", ", dates)}."
            ),
        ];
        if (plan is { Certificate: { } made, Load: { } load })
        {
            blocks.AddRange(
                new Paragraph(
                    $"The new key is in {made.Files[0]}, valid to {Format.Date(made.NotAfter)}. "
                        + "In every phase, load it once at start-up:"
                ),
                new Code("csharp", load)
            );
        }

        foreach (var (index, phase) in plan.Phases.Index())
        {
            blocks.AddRange(
                new Heading($"Phase {index + 1}: {phase.Name}, from {Format.Moment(phase.NotBefore)}"),
                new Paragraph(phase.Instruction)
            );
            if (phase.Code is { } code)
                blocks.Add(new Code("csharp", code));
            blocks.Add(
                new Paragraph(
                    $"Check {(encrypts ? "on every node" : "with tsb diagnose URL and a login")} that {phase.Check}."
                )
            );
        }

        return new("Key rotation", [.. blocks, new Heading("Notes"), new Bullets(plan.Notes)]);
    }
}
