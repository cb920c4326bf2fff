using System.Net;

namespace TokenSigningBench.Tests.Server;

public sealed class MalformedRequestTests
{
    private const string Form = "application/x-www-form-urlencoded";

    private static readonly (string Type, string Body, string? Host)[] Requests =
    [
        (Form, "a=%00", null),
        (Form, string.Join('&', Enumerable.Range(0, 3000).Select(field => $"f{field}=1")), null),
        (Form, $"{new string('k', 5000)}=1", null),
        ($"{Form}; charset=utf-7", "a=1", null),
        ("multipart/form-data", "a", null),
        ("multipart/form-data; boundary=b", "--b\r\ncut off", null),
        (Form, "a=1", "a:99999"),
        (Form, "a=1", "xn--"),
    ];

    [Fact]
    public async Task Each_gets_400_at_every_endpoint()
    {
        await using var server = await Servers.StartAsync();
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        foreach (
            var path in new[]
            {
                "connect/token",
                "connect/authorize",
                "connect/introspect",
                "connect/userinfo",
                "login",
            }
        )
        {
            foreach (var (type, body, host) in Requests)
            {
                using var request = new HttpRequestMessage(HttpMethod.Post, new Uri(server.Address, path))
                {
                    Content = new ByteArrayContent(System.Text.Encoding.ASCII.GetBytes(body)),
                };
                request.Content.Headers.TryAddWithoutValidation("Content-Type", type);
                if (host is not null)
                    request.Headers.TryAddWithoutValidation("Host", host);

                using var reply = await http.SendAsync(request, TestContext.Current.CancellationToken);

                Assert.True(
                    reply.StatusCode == HttpStatusCode.BadRequest,
                    $"{path}, {type}, {host}: {reply.StatusCode}"
                );
            }
        }
    }
}
