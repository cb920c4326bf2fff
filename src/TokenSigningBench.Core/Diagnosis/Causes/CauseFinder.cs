using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>One cause: how it is recognised, its wording and its fix. Every subclass is found and run, so a new cause is one file.</summary>
/// <param name="name">As in "Measured and fine: the password hash 71 ms".</param>
internal abstract class CauseFinder(string id, string name, SpanKind kind)
{
    /// <summary>About where a person starts to notice, and well above what a healthy login spends on any one thing but its hash.</summary>
    public const double NoticeableMs = 50;

    // A span goes to the first that claims it, so those that claim only some spans of a kind come first.
    public static IReadOnlyList<CauseFinder> All { get; } =
    [.. Catalogue.Of<CauseFinder>().OrderByDescending(finder => finder.Precedence).ThenBy(finder => (finder.Kind, finder.GetType().Name))];

    public string Id => id;

    public string Name => name;

    /// <summary>What the evidence must see for it to be ruled out.</summary>
    public SpanKind Kind => kind;

    public virtual int Precedence => 0;

    /// <summary>Logins made in turn may not show it, so they cannot rule it out.</summary>
    public virtual bool GrowsUnderLoad => false;

    /// <summary>It says where time went, and not why.</summary>
    public bool IsVague => kind is SpanKind.Framework or SpanKind.Outside;

    /// <summary>Null for time that is nobody's fault.</summary>
    public static CauseFinder? Of(LoginSpan part, Trace trace) => All.FirstOrDefault(finder => finder.Claims(part, trace));

    public virtual bool Claims(LoginSpan part, Trace trace) => part.Span.Kind == kind;

    /// <summary>Its spans with different keys are different suspects.</summary>
    public virtual string? KeyOf(Span span) => null;

    /// <summary>The time in a login above which it stands out.</summary>
    public virtual double LimitMs(Suspect suspect, Thresholds thresholds) => NoticeableMs;

    /// <summary>The ids of other explanations of the same time, which its fix says how to tell apart.</summary>
    public virtual IReadOnlyList<string> Rivals(Suspect suspect, Trace trace) => [];

    public virtual Basis BasisOf(Suspect suspect, Trace trace) => suspect.Basis;

    /// <summary>What is left of it after the fix.</summary>
    public virtual double RemainsMs(Suspect suspect, Trace trace) => 0;

    public virtual string? Where(Suspect suspect) => suspect.Where;

    /// <summary>What it is, to follow "400 ms of that is".</summary>
    public virtual string What(Suspect suspect) => name;

    public abstract string Fix(Suspect suspect, Trace trace);
}

/// <summary>Above these, a part of one login stands out.</summary>
public sealed record Thresholds(double SigningMs = 50, double PasswordCheckMs = 500, double ElsewhereMs = 200);
