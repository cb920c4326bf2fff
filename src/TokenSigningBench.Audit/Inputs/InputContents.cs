using System.Runtime.InteropServices;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>Collects what the readers find in one input.</summary>
public sealed class InputContents(string name, PasswordSource passwords)
{
    internal const int LinesShown = 20;

    private readonly List<FoundKey> _keys = [];
    private readonly Dictionary<HashSetting, long> _hashes = [];
    private readonly Dictionary<HashSetting, long> _identityHashes = [];
    private readonly Dictionary<HashSetting, long> _clientSecrets = [];
    private readonly SortedSet<string> _normalised = new(StringComparer.Ordinal);
    private readonly SortedSet<string> _notes = new(StringComparer.Ordinal);
    private readonly List<long> _unreadLines = [];
    private string? _error;

    public string Name => name;

    public PasswordSource Passwords => passwords;

    /// <summary>The keys, without the certificates that are only there because they issued another.</summary>
    public IEnumerable<FoundKey> Keys => _keys.Where(key => !IsChain(key));

    public List<FoundToken> Tokens { get; } = [];

    public IReadOnlyDictionary<HashSetting, long> Hashes => _hashes;

    public IReadOnlyDictionary<HashSetting, long> ClientSecrets => _clientSecrets;

    public IReadOnlyDictionary<HashSetting, long> IdentityHashes => _identityHashes;

    public List<Realm> Realms { get; } = [];

    /// <summary>The clients and roles of the realm that is being read.</summary>
    internal RealmLists RealmLists { get; set; } = new();

    public HashSet<ServerClue> Clues { get; } = [];

    /// <summary>For what a server or a browser recorded, what it is in words: "a log of 1,200 lines".</summary>
    public string? Recording { get; set; }

    public long UnreadRows { get; private set; }

    public bool IsEmpty =>
        _keys.Count + Tokens.Count + _hashes.Count + _clientSecrets.Count + Realms.Count == 0 && Recording is null;

    public bool HasError => _error is not null;

    public void Add(FoundKey key)
    {
        if (_keys.Count == Limits.KeysInInput)
        {
            throw new InputException(
                $"It has more than {Format.Whole(Limits.KeysInInput)} keys, which is the limit. "
                    + "Give only the server's own."
            );
        }
        _keys.Add(key with { Source = name });
    }

    /// <summary>Whether it has that key already or, where only the kind is known, one of that kind.</summary>
    public bool Has(FoundKey key) =>
        _keys.Exists(held =>
            held.Spec == key.Spec
            && held.Public is not null
            && (key.Public is null || held.Public.SequenceEqual(key.Public))
            && (held.HasPrivateKey || !key.HasPrivateKey)
            && (held.Certificate is not null || key.Certificate is null)
        );

    public void Add(HashSetting setting) => Count(setting, _hashes);

    /// <summary>Says that the hash just added is in ASP.NET Core Identity's own layout.</summary>
    public void AddIdentityHash(HashSetting setting) => Count(setting, _identityHashes);

    public void AddClientSecret(HashSetting setting) => Count(setting, _clientSecrets);

    /// <param name="firstLines">Empty where the format has no useful lines.</param>
    public void AddUnread(long rows, IEnumerable<long> firstLines)
    {
        UnreadRows += rows;
        _unreadLines.AddRange(firstLines.Take(LinesShown - _unreadLines.Count));
    }

    public void Normalised(string what) => _normalised.Add(what);

    public void Note(string text) => _notes.Add(text);

    /// <summary>
    /// Reads one part of the input. If it fails, the first reason is kept and the other parts still count.
    /// </summary>
    public void Try(Action read)
    {
        try
        {
            read();
        }
        catch (InputException error)
        {
            Fail(error.Message);
        }
    }

    public void Fail(string reason) => _error ??= reason;

    public InputSummary Summarise()
    {
        string? Part(long count, string noun, string? plural = null) =>
            count > 0 ? Format.Count(count, noun, plural) : null;
        string?[] parts =
        [
            Recording,
            Part(Realms.Count, "Keycloak realm"),
            Part(KeyMerger.Merge([.. Keys], []).Count, "key"),
            Part(_keys.Count(IsChain), "chain certificate"),
            Part(Tokens.Count, "token"),
            Part(_hashes.Values.Sum(), "password hash", "password hashes"),
            Part(_clientSecrets.Values.Sum(), "hashed client secret"),
        ];
        var holds = IsEmpty ? null : Format.List(parts.OfType<string>());

        // How a log or an export was saved does not matter to a server, as a key's encoding does.
        var isOnlyRecording = Recording is not null && holds == Recording;
        return new(name, holds, isOnlyRecording ? [] : [.. _normalised], [.. _notes], UnreadRows, _unreadLines, _error);
    }

    private void Count(HashSetting setting, Dictionary<HashSetting, long> counts)
    {
        if (counts.Count < Limits.DistinctSettings || counts.ContainsKey(setting))
        {
            CollectionsMarshal.GetValueRefOrAddDefault(counts, setting, out _)++;
        }
        else
        {
            Note(
                $"Only the first {Format.Whole(Limits.DistinctSettings)} distinct hash settings are counted, "
                    + "which is the limit."
            );
        }
    }

    private bool IsChain(FoundKey key) => KeyMerger.IsChain(key, _keys);
}
