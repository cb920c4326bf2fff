using System.Text.Json.Nodes;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Tests.Benchmarks.Runs;

public sealed class RunReaderTests : IDisposable
{
    private static readonly Run Whole = WithLoad(SuiteTests.Everything());

    private readonly TempFolder _temp = new();

    public static TheoryData<string> Suites => [.. Whole.Suites.Select(suite => suite.Name)];

    public void Dispose() => _temp.Dispose();

    [Fact]
    public void A_run_of_every_suite_opens_unchanged() =>
        Assert.Equal(Json.Write(Whole), Json.Write(Read(ToJson(Whole))));

    [Fact]
    public void A_run_of_every_suite_that_lacks_some_fields_is_refused_or_renders()
    {
        var random = new Random(20260101);
        var rendered = Enumerable
            .Range(0, 40)
            .Count(_ => RendersWithout(Whole, random, fields => [.. random.GetItems(fields, random.Next(1, 5))]));

        Assert.InRange(rendered, 1, 39);
    }

    [Theory]
    [MemberData(nameof(Suites))]
    public void A_suite_that_lacks_any_one_kind_of_field_is_refused_or_renders(string name)
    {
        var suite = Whole.Suites.Single(each => each.Name == name);
        var run = Whole with
        {
            Suites = [suite],
            Measurements = [.. Whole.Measurements.Where(m => suite.Ids.Contains(m.Id))],
        };
        var kinds = Fields(ToJson(run)).Select(Kind).Distinct().ToList();
        var random = new Random(20260101);

        var rendered = kinds.Count(kind =>
            RendersWithout(run, random, fields => random.GetItems([.. fields.Where(field => Kind(field) == kind)], 1))
        );

        Assert.InRange(rendered, 1, kinds.Count - 1);
    }

    [Theory]
    [InlineData("iterations", "hash")]
    [InlineData("bcrypt", "hash")]
    [InlineData("threads", "threads")]
    public void A_case_that_lacks_its_work_is_refused(string suite, string part)
    {
        var json = ToJson(Whole);
        var id = Whole.Suites.Single(each => each.Name == suite).Ids[0];
        Fields(json).Single(field => field.GetPath() == $"$.measurements[{IndexOf(id)}].work").AsObject().Remove(part);

        Assert.Contains(
            "a case lacks the description of its work",
            Assert.Throws<InputException>(() => Read(json)).Message
        );
    }

    [Fact]
    public void A_scheme_from_a_newer_version_is_shown_by_its_name()
    {
        var newer = Invented.Measurement("hashing/yescrypt/1", 20, new() { Hash = new("yescrypt") });
        var run = Whole with
        {
            Suites = [new("default", [newer.Id]), new("memory-hard", [newer.Id])],
            Measurements = [newer],
        };

        Assert.Contains("| yescrypt |", MarkdownRenderer.Render(RunReport.Build(Read(ToJson(run)))));
    }

    /// <summary>
    /// Removes or nulls the chosen fields. False if the run is then refused; any other exception fails the test.
    /// </summary>
    private bool RendersWithout(Run run, Random random, Func<JsonNode[], JsonNode[]> choose)
    {
        var json = ToJson(run);
        foreach (var field in choose([.. Fields(json)]).Distinct())
        {
            // Null is refused outright for most fields, so removal is the likelier.
            if (field.Parent is JsonObject owner && random.Next(4) > 0)
                owner.Remove(field.GetPropertyName());
            else
                field.ReplaceWith<JsonNode?>(null);
        }

        try
        {
            run = Read(json);
        }
        catch (InputException)
        {
            return false;
        }

        var report = RunReport.Build(run);
        Assert.NotEmpty(MarkdownRenderer.Render(report));
        Assert.All(report.Blocks.OfType<Chart>(), chart => Assert.StartsWith("<svg", SvgRenderer.Render(chart)));
        return true;
    }

    private Run Read(JsonObject json) => RunReader.Read(_temp.Write("run.json", json.ToJsonString()));

    private static JsonObject ToJson(Run run) => Assert.IsType<JsonObject>(JsonNode.Parse(Json.Write(run)));

    private static int IndexOf(string id) => Whole.Measurements.TakeWhile(m => m.Id != id).Count();

    // "$.measurements[].work.hash"
    private static string Kind(JsonNode field) =>
        string.Concat(field.GetPath().Where(letter => !char.IsAsciiDigit(letter)));

    private static IEnumerable<JsonNode> Fields(JsonNode node)
    {
        var children = node switch
        {
            JsonObject members => members.Select(member => member.Value),
            JsonArray items => items,
            _ => [],
        };
        return children.OfType<JsonNode>().SelectMany(child => Fields(child).Prepend(child));
    }

    private static Run WithLoad(Run run)
    {
        static Measurement Step(double rate) =>
            Invented.Measurement(Measurement.LoadId("login", rate), 70, new()) with
            {
                Load = new("login", rate, 30, rate, 70, 90, 120, 300, 1, 0, 60, 0.1, "a 500")
                {
                    TargetP95Ms = 250,
                    ServerCores = 2,
                },
            };
        Measurement[] steps = [Step(10), Step(20)];
        return run with
        {
            Suites = [.. run.Suites, new("load", [.. steps.Select(step => step.Id)])],
            Measurements = [.. run.Measurements, .. steps],
            Failed = [new("a/case", "It failed.")],
            Skipped = [new("another/case", "It was skipped.")],
        };
    }
}
