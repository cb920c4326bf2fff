namespace TokenSigningBench.Common.Documents;

/// <summary>A picture of some measurements. The terminal leaves it out.</summary>
/// <param name="Name">The SVG file's name, without its extension.</param>
public abstract record Chart(string Name, string Title) : Block
{
    public string FileName => $"{Name}.svg";
}

/// <param name="Series">Each has one value for each category.</param>
public sealed record BarChart(
    string Name,
    string Title,
    string Unit,
    IReadOnlyList<string> Categories,
    IReadOnlyList<Bars> Series,
    bool IsStacked = false
) : Chart(Name, Title);

/// <param name="Values">Null where a category has no bar.</param>
public sealed record Bars(string? Title, IReadOnlyList<(double Value, double Error)?> Values);

public sealed record LineChart(string Name, string Title, string XTitle, string YTitle, IReadOnlyList<Line> Series)
    : Chart(Name, Title)
{
    public bool IsLogX { get; init; }

    public bool IsLogY { get; init; }
}

/// <param name="IsModel">Worked out and not measured, so dashed and with no points.</param>
public sealed record Line(string Title, IReadOnlyList<(double X, double Y)> Points, bool IsModel = false);
