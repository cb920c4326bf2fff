// The lab's measurements that need .NET. Each prints JSON, for pool.js or held-keys.js.
using System.Text.Json;
using Trials;

var result = args switch
{
    ["speed"] => await Speed.MeasureAsync(),
    ["soak"] => await Soak.RunAsync(),
    ["sign", var module, var label] => TokenStopwatch.Measure(module, label),
    _ => throw new ArgumentException("Give speed, soak, or sign MODULE LABEL."),
};
Console.WriteLine(JsonSerializer.Serialize(result, JsonSerializerOptions.Web));
