namespace TokenSigningBench.Capacity.Load;

/// <summary>A step of load was stopped by a refused password. Users are given by their place in the plan.</summary>
/// <param name="unanswered">Their first login was under way, so they may have been refused unheard.</param>
internal sealed class LoadRefusedException(IReadOnlyList<int> refused, IReadOnlyList<int> unanswered)
    : Exception("A password was refused.")
{
    public IReadOnlyList<int> Refused => refused;

    public IReadOnlyList<int> Unanswered => unanswered;
}
