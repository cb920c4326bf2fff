using System.Xml.Linq;
using Microsoft.Playwright;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Tests.Benchmarks;

namespace TokenSigningBench.Tests.Common;

public sealed class HtmlReportTests
{
    private const string Label = "<script>|=1+1";

    [Fact]
    public async Task The_page_asks_for_nothing_keeps_a_label_as_text_and_fits_a_phone()
    {
        using var temp = new TempFolder();
        using (var folder = RunFolder.Claim(temp.Root))
            ReportFiles.Save(folder, SuiteTests.Everything() with { Label = Label });
        var address = new Uri(temp[RunFolder.HtmlFile]).AbsoluteUri;

        await Browsers.WithPageAsync(async page =>
        {
            List<string> requests = [];
            page.Request += (_, request) => requests.Add(request.Url);
            await page.SetViewportSizeAsync(375, 700);
            await page.EmulateMediaAsync(new() { ColorScheme = ColorScheme.Dark });
            await page.GotoAsync(address);

            Assert.Equal([address], requests.Where(url => !url.StartsWith("data:", StringComparison.Ordinal)));
            Assert.Equal($"TokenSigningBench: {Label}", await page.Locator("h1").TextContentAsync());
            Assert.Equal("Conclusions", await page.Locator("h2").First.TextContentAsync());
            Assert.Equal(0, await page.Locator("script").CountAsync());
            Assert.Equal(
                6,
                await page.EvaluateAsync<int>("[...document.images].filter(image => image.naturalWidth > 0).length")
            );
            Assert.Equal(375, await page.EvaluateAsync<int>("document.documentElement.scrollWidth"));
            await page.SetViewportSizeAsync(1280, 700);
            Assert.Equal(
                0,
                await page.EvaluateAsync<int>(
                    "[...document.querySelectorAll('.wide')].filter(box => box.scrollWidth > box.clientWidth).length"
                )
            );
            Assert.Equal(
                "rgb(13, 17, 23)",
                await page.EvaluateAsync<string>("getComputedStyle(document.documentElement).backgroundColor")
            );
        });
        Assert.All(
            Directory.GetFiles(temp.Root, "*.svg"),
            file => Assert.Contains($"]({Path.GetFileName(file)})", File.ReadAllText(temp[RunFolder.MarkdownFile]))
        );
    }

    [Fact]
    public void Charts_are_the_same_in_every_locale()
    {
        string[] Draw(string culture)
        {
            System.Globalization.CultureInfo.CurrentCulture = new(culture);
            return [.. RunReport.Build(SuiteTests.Everything()).Blocks.OfType<Chart>().Select(SvgRenderer.Render)];
        }

        Assert.Equal(Draw("en-US"), Draw("de-DE"));
        Assert.All(Draw("en-US"), svg => Assert.Equal("svg", XElement.Parse(svg).Name.LocalName));
    }
}
