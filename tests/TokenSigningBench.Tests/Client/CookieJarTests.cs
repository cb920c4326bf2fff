using TokenSigningBench.Client;

namespace TokenSigningBench.Tests.Client;

public sealed class CookieJarTests
{
    // A bare CookieContainer gets each of these wrong.
    [Theory]
    [InlineData("a=1; Secure", "a=1")]
    [InlineData("a=\"b/c\";Version=1;Path=/", "a=\"b/c\"")]
    [InlineData("""a={"x":1,"y":"%41"}; Path=/""", """a={"x":1,"y":"%41"}""")]
    [InlineData("a=1; Expires=0", "a=1")]
    [InlineData("a=1; Max-Age=99999999999", "a=1")]
    [InlineData("a=1; Domain=other.example", "")]
    public void A_cookie_comes_back_as_from_a_browser(string setCookie, string expected)
    {
        var address = new Uri("http://127.0.0.1:5080/login");
        var jar = new CookieJar();

        jar.Store(address, setCookie);

        Assert.Equal(expected, jar.HeaderFor(address));
    }

    [Theory]
    [InlineData("https://login.example/authorize", "a=1; b=2")]
    [InlineData("http://login.example/authorize", "")]
    [InlineData("https://sub.login.example/authorize", "")]
    public void A_pasted_cookie_goes_only_to_its_host_and_never_in_the_clear(string to, string expected) =>
        Assert.Equal(
            expected,
            CookieJar.FromHeader("Cookie: a=1; b=2", new("https://login.example")).HeaderFor(new(to))
        );
}
