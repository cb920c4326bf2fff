using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using Net.Pkcs11Interop.Common;
using Net.Pkcs11Interop.HighLevelAPI;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs.HeldKeys;

/// <summary>
/// A PKCS #11 token that we are logged in to. Its sessions are read-only. A login is the whole process's, and a token
/// locks after a few wrong PINs, so each token is tried once and the outcome is kept.
/// </summary>
internal sealed class Pkcs11Token
{
    private static readonly ConcurrentDictionary<string, Lazy<IPkcs11Library>> Modules = [];
    private static readonly ConcurrentDictionary<(string Serial, string Label), Lazy<Pkcs11Token>> Tokens = [];

    private readonly ConcurrentBag<ISession> _idle = [];
    private readonly ISlot _slot;

    private Pkcs11Token(ISlot slot, PasswordSource passwords)
    {
        _slot = slot;
        var token = slot.GetTokenInfo();
        if (token.TokenFlags.UserPinFinalTry || token.TokenFlags.UserPinLocked)
        {
            throw new InputException(
                "The token is locked, or one wrong PIN would lock it. Log in with its maker's tool first."
            );
        }
        if (!token.TokenFlags.LoginRequired)
            return;

        var pin =
            passwords.Given
            ?? passwords.Ask?.Invoke($"the token '{token.Label}'")
            ?? throw new InputException("It needs its PIN. Give it with --password-env NAME or --password-file PATH.");
        var session = slot.OpenSession(SessionType.ReadOnly);
        session.Login(CKU.CKU_USER, pin);
        _idle.Add(session);
    }

    // Pkcs11Interop asks for libdl, which has had no such file since glibc 2.34. The program itself has its functions.
    static Pkcs11Token() =>
        NativeLibrary.SetDllImportResolver(
            typeof(Pkcs11Uri).Assembly,
            (name, _, _) => name == "libdl" && OperatingSystem.IsLinux() ? NativeLibrary.GetMainProgramHandle() : 0
        );

    public static Pkcs11InteropFactories Factories { get; } = new();

    public static Pkcs11Token Open(Pkcs11Uri uri, PasswordSource passwords)
    {
        var path =
            uri.ModulePath
            ?? throw new InputException("It names no module. Add ?module-path=PATH, the maker's library.");
        var module = Modules.GetOrAdd(Path.GetFullPath(path), Load).Value;
        var slots = Pkcs11UriUtils
            .GetMatchingSlotList(uri, module, SlotsType.WithTokenPresent)
            .FindAll(slot => slot.GetTokenInfo().TokenFlags.TokenInitialized);
        if (slots is not [var only])
        {
            throw new InputException(
                $"It matches {Format.Count(slots.Count, "token")}. Name one with token=LABEL or serial=NUMBER."
            );
        }

        var token = only.GetTokenInfo();
        return Tokens.GetOrAdd((token.SerialNumber, token.Label), _ => new(() => new(only, passwords))).Value;
    }

    /// <summary>A session does one thing at a time, so each caller gets its own.</summary>
    public T Use<T>(Func<ISession, T> work)
    {
        var session = _idle.TryTake(out var idle) ? idle : _slot.OpenSession(SessionType.ReadOnly);
        try
        {
            return work(session);
        }
        finally
        {
            _idle.Add(session);
        }
    }

    private static Lazy<IPkcs11Library> Load(string path) =>
        new(() => Factories.Pkcs11LibraryFactory.LoadPkcs11Library(Factories, path, AppType.MultiThreaded));
}
