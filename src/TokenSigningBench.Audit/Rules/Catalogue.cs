namespace TokenSigningBench.Audit.Rules;

/// <summary>Finds rules and causes by their type, so that a new one is one file.</summary>
public static class Catalogue
{
    public static IEnumerable<T> Of<T>() =>
        typeof(T)
            .Assembly.GetTypes()
            .Where(type => !type.IsAbstract && type.IsAssignableTo(typeof(T)))
            .Select(Activator.CreateInstance)
            .Cast<T>();
}
