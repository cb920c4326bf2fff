// Measures the pool as an Identity application uses it, and prints JSON. tools/lab/pool.js runs it.
using System.Text.Json;
using PoolTrial;

var result = args switch
{
    ["speed"] => await Speed.MeasureAsync(),
    ["soak"] => await Soak.RunAsync(),
    _ => throw new ArgumentException("Give speed or soak."),
};
Console.WriteLine(JsonSerializer.Serialize(result, JsonSerializerOptions.Web));
