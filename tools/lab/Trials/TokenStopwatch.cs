using System.Diagnostics;
using System.Runtime.InteropServices;
using Net.Pkcs11Interop.Common;
using Net.Pkcs11Interop.HighLevelAPI;

namespace Trials;

/// <summary>
/// A stopwatch around 200 signatures on a token, with none of tsb's code. The PIN is in the variable PIN.
/// </summary>
internal static class TokenStopwatch
{
    private const int Signatures = 200;

    public static object Measure(string module, string label)
    {
        NativeLibrary.SetDllImportResolver(
            typeof(Pkcs11Uri).Assembly,
            (_, _, _) => NativeLibrary.GetMainProgramHandle()
        );
        var factories = new Pkcs11InteropFactories();
        using var library = factories.Pkcs11LibraryFactory.LoadPkcs11Library(factories, module, AppType.MultiThreaded);
        using var session = library.GetSlotList(SlotsType.WithTokenPresent)[0].OpenSession(SessionType.ReadOnly);
        session.Login(CKU.CKU_USER, Environment.GetEnvironmentVariable("PIN"));
        var attributes = factories.ObjectAttributeFactory;
        var key = session.FindAllObjects([
            attributes.Create(CKA.CKA_CLASS, CKO.CKO_PRIVATE_KEY),
            attributes.Create(CKA.CKA_LABEL, label),
        ])[0];
        using var mechanism = factories.MechanismFactory.Create(
            label.StartsWith("rsa", StringComparison.Ordinal) ? CKM.CKM_RSA_PKCS : CKM.CKM_ECDSA
        );
        var digest = new byte[32];

        session.Sign(mechanism, key, digest);
        var stopwatch = Stopwatch.StartNew();
        for (var count = 0; count < Signatures; count++)
            session.Sign(mechanism, key, digest);
        return new { Ms = stopwatch.Elapsed.TotalMilliseconds / Signatures };
    }
}
