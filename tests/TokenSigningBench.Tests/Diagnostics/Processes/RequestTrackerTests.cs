using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>From invented events, with frames spelt as the runtime spells them, to spans.</summary>
public sealed class RequestTrackerTests
{
    private const string Own = "Shop!Shop.ProfileService+<GetProfileDataAsync>d__3.MoveNext()";
    private const string Pbkdf2 =
        "System.Security.Cryptography!System.Security.Cryptography.Rfc2898DeriveBytes.Pbkdf2(int32)";
    private const string Sleep = "System.Private.CoreLib!System.Threading.Thread.Sleep(int32)";
    private const string Resumed =
        "System.Private.CoreLib!System.Threading.Tasks.Task.RunContinuations(class System.Object)";
    private const string Hasher =
        "Microsoft.Extensions.Identity.Core!Microsoft.AspNetCore.Identity.PasswordHasher`1[System.__Canon].VerifyHashedPassword(!0)";
    private const string Signer =
        "Microsoft.IdentityModel.JsonWebTokens!Microsoft.IdentityModel.JsonWebTokens.JsonWebTokenHandler.CreateToken(int32)";
    private const string Loader =
        "System.Security.Cryptography!System.Security.Cryptography.X509Certificates.X509CertificateLoader.LoadPkcs12(int32)";

    private const string PasswordGrant =
        "IdentityServer4!IdentityServer4.Validation.TokenRequestValidator.ValidateResourceOwnerCredentialRequestAsync()";

    private static readonly Guid Request = Guid.NewGuid();

    private readonly RequestTracker _tracker;
    private readonly List<RequestTimeline> _ended = [];
    private readonly List<string[]> _stacks = [];

    public RequestTrackerTests() => _tracker = new(_ended.Add);

    [Theory]
    [InlineData("Shop.Orders+<LoadAsync>d__3.MoveNext()", "Orders.LoadAsync")]
    [InlineData("Shop.Orders+<>c__DisplayClass2_0.<Load>b__0(int32)", "Orders.Load")]
    [InlineData("Shop.Orders+<>c+<<LoadAsync>b__1_0>d.MoveNext()", "Orders.LoadAsync")]
    [InlineData("Shop.Orders.<Load>g__Local|3_0()", "Orders.Load")]
    [InlineData("Shop.Store`1[System.__Canon].Find(!0)", "Store.Find")]
    [InlineData("Shop.Store`1+<FindAsync>d__1[System.__Canon].MoveNext()", "Store.FindAsync")]
    [InlineData("Shop.Orders+<Shop-IOrders-LoadAsync>d__3.MoveNext()", "Orders.LoadAsync")]
    [InlineData("Program.<<Main>$>g__CheckUser|0_1()", "Program.CheckUser")]
    [InlineData("Program+<<<Main>$>g__CheckUser|0_1>d.MoveNext()", "Program.CheckUser")]
    [InlineData("Shop.Orders..ctor()", "Orders.ctor")]
    public void A_method_is_named_as_its_author_wrote_it(string method, string name) =>
        Assert.Equal(name, Frame.Of(method, "Shop", "").ShortName);

    [Fact]
    public void The_compilers_call_to_a_base_class_is_no_place() =>
        Assert.False(Frame.Of("Shop.Manager.<>n__0(class System.String)", "Shop", "").IsOwn);

    [Fact]
    public void The_entry_assembly_is_the_applications_whatever_it_is_called() =>
        Assert.Equal(
            [true, false],
            new[] { "IdentityServer4.Host", "IdentityServer4" }.Select(assembly =>
                Frame.Of("A.B.C()", assembly, "dotnet /app/IdentityServer4.Host.dll").IsOwn
            )
        );

    [Theory]
    [InlineData("PasswordHash", Pbkdf2, Hasher, Own)]
    [InlineData("OwnCode", Pbkdf2, Own)]
    [InlineData("KeyLoading", Pbkdf2, Loader, Own)]
    [InlineData("OutgoingCall", Sleep, Own)]
    [InlineData("RemoteSigner", Sleep, Own, Signer)]
    [InlineData("OwnCode", Own, Resumed, Loader)]
    [InlineData(
        "Query",
        Sleep,
        "Shop!Shop.SlowInterceptor.ReaderExecuting()",
        "Microsoft.EntityFrameworkCore!Microsoft.EntityFrameworkCore.DbContext.SaveChanges()",
        Own
    )]
    public void A_sample_is_charged_by_the_frameworks_frames(string kind, params string[] frames)
    {
        Start();
        _tracker.Sampled(At(100), Stack(frames));

        Assert.Equal($"{kind} 100 ProfileService.GetProfileDataAsync", Stop(100));
    }

    [Fact]
    public void Another_threads_work_stays_out()
    {
        Start();
        _tracker.Sampled(new(50, Thread: 2, Guid.Empty), Stack(Own));

        Assert.Equal("Framework 100", Stop(100));
    }

    [Fact]
    public void An_activity_that_starts_within_a_request_is_that_requests()
    {
        var (connection, inner) = (Guid.NewGuid(), Guid.NewGuid());
        _tracker.ActivityChanged(new(0, Thread: 1, Guid.Empty), connection);
        Start();
        _tracker.ActivityChanged(At(0), inner);
        _tracker.ActivityChanged(At(1) with { Activity = inner }, connection);

        Assert.NotNull(_tracker.RequestOf(At(2) with { Activity = inner }));
        Assert.Null(_tracker.RequestOf(At(2) with { Activity = connection }));
    }

    [Fact]
    public void A_request_that_hangs_waits_in_its_latest_await()
    {
        Start();
        _tracker.AwaitBegan(At(0), task: 1, Stack("Shop!Shop.Quick+<RunAsync>d__1.MoveNext()"));
        _tracker.AwaitBegan(At(0), task: 2, Stack("Shop!Shop.Caller+<RunAsync>d__1.MoveNext()"));
        _tracker.AwaitEnded(At(10), task: 1);
        _tracker.AwaitBegan(At(10), task: 3, Stack(Own));
        _tracker.WatchEnded(9000);

        Assert.Equal(
            ("ProfileService.GetProfileDataAsync", 8990),
            Spans().Where(span => span.IsUnfinished).Select(span => (span.Caller, span.Ms)).Single()
        );
    }

    [Fact]
    public void An_await_is_counted_once_and_a_semaphore_is_told_by_who_ended_it()
    {
        _tracker.Pauses.Sampled();
        Start();
        _tracker.AwaitBegan(At(0), task: 1, Stack(Own));
        _tracker.AwaitBegan(At(0), task: 2, Stack("Shop!Shop.Caller+<RunAsync>d__1.MoveNext()"));
        _tracker.AwaitEnded(At(400), task: 1);
        _tracker.AwaitBegan(At(400), task: 3, Stack(Own));
        _tracker.Pool.Enqueue(
            7,
            new(500, Thread: 2, Guid.Empty),
            Stack(Resumed, "System.Private.CoreLib!System.Threading.SemaphoreSlim.Release(int32)", Own)
        );
        _tracker.Pool.Dequeue(7, thread: 1, 500);
        _tracker.AwaitEnded(At(500), task: 3);
        _tracker.AwaitEnded(At(500.001), task: 2);

        Assert.StartsWith(
            "OutgoingCall 400 ProfileService.GetProfileDataAsync, Lock 100 ProfileService.GetProfileDataAsync",
            Stop(500.001)
        );
    }

    [Theory]
    [InlineData(Sleep, "Starved 300 ProfileService.GetProfileDataAsync")]
    [InlineData(Pbkdf2, "Queued 300")]
    public void A_wait_for_a_thread_is_starvation_only_if_the_threads_were_blocked(string top, string expected)
    {
        _tracker.Pauses.Sampled();
        _tracker.Pool.Dequeue(1, thread: 1, 0);
        _tracker.Pool.Enqueue(2, new(0, Thread: 9, Guid.Empty), Stack());
        _tracker.Sampled(new(100, Thread: 1, Guid.Empty), Stack(top, Own));
        _tracker.Pool.Dequeue(2, thread: 1, 300);
        _tracker.RequestStarted(At(300), "POST", "/connect/token");

        Assert.Equal(expected, Stop(300));
    }

    [Fact]
    public void A_statement_that_nobody_reported_does_not_borrow_anothers_text()
    {
        Start();
        RequestTracker.Reported(
            _tracker.RequestOf(At(0))!,
            1,
            IntervalKind.Querying,
            1,
            new("SELECT … FROM Clients"),
            Stack()
        );
        _tracker.Sampled(
            At(300),
            Stack("Microsoft.Data.Sqlite!Microsoft.Data.Sqlite.SqliteCommand.ExecuteScalar()", Own)
        );
        _tracker.RequestStopped(At(300));

        Assert.Equal([("SELECT … FROM Clients", 1), (null, 299)], Spans().Select(span => (span.Target, span.Ms)));
    }

    [Theory]
    [InlineData(30, 30.0, 31, 32)] // EF Core, then Npgsql
    [InlineData(1, null, 31, 30)] // SqlClient, then EF Core
    public void A_statement_that_two_libraries_report_counts_once(
        double firstAt,
        double? firstMs,
        double secondAt,
        double secondMs
    )
    {
        Start();
        RequestTracker.Reported(
            _tracker.RequestOf(At(0))!,
            firstAt,
            IntervalKind.Querying,
            firstMs,
            new("SELECT", "shape"),
            Stack()
        );
        RequestTracker.Reported(
            _tracker.RequestOf(At(0))!,
            secondAt,
            IntervalKind.Querying,
            secondMs,
            new("SELECT", "shape"),
            Stack()
        );
        RequestTracker.Reported(
            _tracker.RequestOf(At(0))!,
            60,
            IntervalKind.Querying,
            20,
            new("SELECT", "shape"),
            Stack()
        );
        _tracker.RequestStopped(At(60));

        Assert.Equal(2, Spans().Count(span => span.Kind == SpanKind.Query));
    }

    [Theory]
    [InlineData(
        "PasswordHash",
        Pbkdf2,
        Hasher,
        Own,
        "Microsoft.EF!Microsoft.EntityFrameworkCore.Storage.ExecutionStrategy.Execute()"
    )]
    [InlineData("ConnectionWait", Sleep, "Npgsql!Npgsql.NpgsqlConnection.Open()", Own)]
    [InlineData(
        "OutgoingCall",
        Sleep,
        "System.Net.Http!System.Net.Http.HttpClient.Send()",
        Own,
        "Npgsql!Npgsql.Command.Run()"
    )]
    [InlineData("OutgoingCall", Sleep, "StackExchange.Redis!StackExchange.Redis.RedisDatabase.StringGet()")]
    [InlineData("OutgoingCall", "System.Private.CoreLib!System.IO.RandomAccess.FlushToDisk()", Own)]
    [InlineData("OwnCode", Own, "IdentityServer4!IdentityServer4.Validation.ClientSecretValidator.ValidateAsync()")]
    [InlineData("OwnCode", Own, PasswordGrant)]
    [InlineData("PasswordHash", Pbkdf2, Own, PasswordGrant)]
    [InlineData("OwnCode", Loader, "System.Net.Security!System.Net.Security.SslStream.VerifyRemoteCertificate()", Own)]
    public void Work_is_not_blamed_on_what_only_surrounds_it(string kind, params string[] frames)
    {
        Start();
        _tracker.Sampled(At(100), Stack(frames));

        Assert.StartsWith($"{kind} 100", Stop(100), StringComparison.Ordinal);
    }

    [Theory]
    [InlineData(
        "KeyLoading",
        "System.Security.Cryptography!System.Security.Cryptography.PemKeyHelpers.ImportEncryptedPem()"
    )]
    [InlineData("Signing", "System.Security.Cryptography!Interop+Crypto.RsaSignHash()")]
    public void Work_is_recognised_when_its_public_method_is_inlined(string kind, string worker)
    {
        Start();
        _tracker.Sampled(At(100), Stack(worker));

        Assert.Equal($"{kind} 100", Stop(100));
    }

    [Fact]
    public void Throttling_and_collections_are_taken_out_of_the_work_that_they_stopped()
    {
        Start();
        _tracker.Pauses.Suspending(At(10), toCollect: true);
        _tracker.Pauses.Resumed(At(40));
        _tracker.Sampled(At(200), Stack(Pbkdf2, Hasher));

        Assert.Equal(
            "PasswordHash 90 PasswordHasher.VerifyHashedPassword, Gc 30, Throttled 80",
            Stop(200, new CpuShortage(100, 200, 0.8, SpanKind.Throttled))
        );
    }

    [Fact]
    public void The_samplers_own_pause_does_not_end_a_collection_that_waited_for_it()
    {
        Start();
        _tracker.Pauses.Suspending(At(9) with { Thread = 2 }, toCollect: false);
        _tracker.Pauses.Suspending(At(10), toCollect: true);
        _tracker.Pauses.Resumed(At(11) with { Thread = 2 });
        _tracker.Pauses.Resumed(At(110));
        _tracker.Sampled(At(200), Stack(Pbkdf2, Hasher));

        Assert.Equal("PasswordHash 100 PasswordHasher.VerifyHashedPassword, Gc 100", Stop(200));
    }

    private static EventOrigin At(double ms) => new(ms, Thread: 1, Request);

    private void Start() => _tracker.RequestStarted(At(0), "POST", "/connect/token");

    private CallStackIndex Stack(params string[] frames)
    {
        _stacks.Add(frames);
        return (CallStackIndex)(_stacks.Count - 1);
    }

    private string Stop(double ms, params CpuShortage[] shortages)
    {
        _tracker.RequestStopped(At(ms));
        return string.Join(", ", Spans(shortages).Select(span => $"{span.Kind} {span.Ms:F0} {span.Caller}".TrimEnd()));
    }

    private List<Span> Spans(params CpuShortage[] shortages)
    {
        IEnumerable<Frame> Frames(CallStackIndex stack) =>
            (_stacks.ElementAtOrDefault((int)stack) ?? [])
                .Select(frame => frame.Split('!', 2))
                .Select(frame => Frame.Of(frame[1], frame[0], ""));

        return new SpanBuilder(_tracker, new(Frames), shortages, new([], default, _ => [])).Build(
            _ended.Single(),
            checksPassword: false
        );
    }
}
