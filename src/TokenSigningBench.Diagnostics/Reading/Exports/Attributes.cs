namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>The attributes of a span or of an event, by their names in OpenTelemetry's semantic conventions.</summary>
internal sealed class Attributes
{
    private readonly Dictionary<string, string> _values = [];

    public IEnumerable<string> Names => _values.Keys;

    /// <summary>An empty value is none.</summary>
    public Attributes With(string? name, string? value)
    {
        if (name is not null && !string.IsNullOrEmpty(value))
            _values[name] = value;

        return this;
    }

    /// <summary>The value of the first of these that it has.</summary>
    public string? Find(params ReadOnlySpan<string> names)
    {
        foreach (var name in names)
        {
            if (_values.TryGetValue(name, out var value))
                return value;
        }

        return null;
    }
}
