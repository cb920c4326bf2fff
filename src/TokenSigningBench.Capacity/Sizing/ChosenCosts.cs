using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>
/// The key and hashes that a peak is sized with: the user's choice, else the inputs', else the server's default.
/// </summary>
internal sealed class ChosenCosts
{
    private static readonly KeySpec UsualKey = KeySpec.Rsa(KeySpec.MinimumRsaBits);

    public ChosenCosts(SizingRequest request, LoginModel login, UnitCosts found, ISampler sampler)
    {
        var (choices, server) = (request.Choices, login.Server);
        if (choices.Hasher != Hasher.Framework && !server.IsDotNet)
        {
            throw new InputException(
                $"--hasher {Json.Name(choices.Hasher)} is a .NET library, which {server.ShortName} cannot use. "
                    + "Leave it out."
            );
        }

        var finder = new CostFinder(request.Runs, server, sampler);

        var key = choices.Key ?? found.Signer?.Spec;
        var hash = choices.Hash ?? found.Typical?.Setting;
        var secret = choices.HashesSecrets is null ? server.ClientSecretHash : choices.SecretHash;
        Hash = hash ?? server.DefaultHash;
        OperationCost HashCost(Hasher hasher) =>
            choices.Hash is null && found.Hashes.Count > 0
                ? finder.Hash(found.Hashes, hasher)
                : finder.Hash(Hash, hasher);

        // Our package replaces only the hasher of passwords.
        Costs = new(
            HashCost(choices.Hasher),
            request.Goal.HasRemoteSigner ? null
                : found.Signer is { Rates: not null, Sign: { } held } signer
                    ? OperationCost.Of(server, signer.Spec, held)
                : finder.Sign(key ?? UsualKey),
            finder.Sign(found.Decrypter?.Spec ?? UsualKey),
            secret is null ? null : finder.Hash(secret, Hasher.Framework)
        );

        Assumptions.Add(login.Assumption);
        if (hash is null)
        {
            Assumptions.Add(
                $"The hash is {server.HasherName}'s default, {PasswordSchemes.Describe(Hash)}. Set it with --hash."
            );
        }
        if (key is null && !request.Goal.HasRemoteSigner)
            Assumptions.Add("The key is RSA-2048. Set it with --key.");
        if (choices.HashesSecrets is null)
        {
            var how = secret is null ? "not hashed slowly" : $"hashed with {PasswordSchemes.Describe(secret)}";
            Assumptions.Add($"Client secrets are {how}. Set that with --client-secret-hash.");
        }

        if (Costs.Hash?.Native.Lanes is > 1 and var lanes)
        {
            Assumptions.Add(
                $"A pooled hash lasts as long as {lanes} and costs as much as one, as {lanes} share a core. "
                    + "Lanes that are not full use the core too, "
                    + "so the CPU looks nearly full long before the peak: watch pbkdf2.pool.queue.length."
            );
        }

        Assumptions.Add(
            "A default overhead is another server's. For your own, give the server's URL, --user and --pid."
        );

        var isKeyHeld = request.Goal.HasRemoteSigner || found.Signer?.Rates is not null;
        KeySpec[] otherKeys = isKeyHeld ? [] : [RecommendedKey.Spec, KeySpec.Ec(256)];
        foreach (var other in otherKeys)
        {
            Consider(
                $"{Saving.OfKey} {other}",
                Costs.Sign,
                finder.Sign(other),
                cheaper => Costs with { Sign = cheaper }
            );
        }

        var cost = RequestCost.Of(login, Costs);
        var isMostlyHashing =
            2 * cost.Of(PartName.PasswordCheck).Sum(part => part.ServerMs) > cost.ServerMs + server.Overheads.LoginMs;
        foreach (var minimum in isMostlyHashing ? OtherMinimums() : [])
        {
            var after = finder.Hash(minimum, minimum.Scheme == Hash.Scheme ? choices.Hasher : Hasher.Framework);
            Consider(
                $"Hash with OWASP's minimum, {PasswordSchemes.Describe(minimum)}",
                Costs.Hash,
                after,
                cheaper => Costs with { Hash = cheaper }
            );
        }

        if (server.IsDotNet && PasswordSchemes.Get(Hash.Scheme) is Pbkdf2Scheme)
        {
            Consider(
                "The same hashes with FastPbkdf2",
                Costs.Hash,
                HashCost(Hasher.Fast),
                cheaper => Costs with { Hash = cheaper }
            );
            Consider(
                "The same hashes with Pbkdf2Pool",
                Costs.Hash,
                HashCost(Hasher.Pooled),
                cheaper => Costs with { Hash = cheaper }
            );
        }
    }

    public HashSetting Hash { get; }
    public OperationCosts Costs { get; }

    public List<string> Assumptions { get; } = [];

    /// <summary>Each change that makes an operation measurably cheaper, and the costs after it.</summary>
    public OrderedDictionary<string, OperationCosts> Alternatives { get; } = [];

    // OWASP's least for the present scheme and for Argon2id, unless that is the present setting.
    private IEnumerable<HashSetting> OtherMinimums()
    {
        HashSetting?[] minimums = [Owasp.For(Hash.Scheme).ElementAtOrDefault(0), Owasp.For(Argon2Scheme.Id.Name)[1]];
        bool IsPresent(HashSetting setting) => setting == Hash with { DerivedBytes = setting.DerivedBytes };
        return minimums
            .OfType<HashSetting>()
            .Where(minimum => !IsPresent(minimum))
            .DistinctBy(minimum => minimum.Scheme);
    }

    private void Consider(
        string change,
        OperationCost? now,
        OperationCost after,
        Func<OperationCost, OperationCosts> apply
    )
    {
        if (after.ServerMs < now?.ServerMs * (1 - Ratio.SmallestDifference))
            Alternatives[change] = apply(after);
    }
}
