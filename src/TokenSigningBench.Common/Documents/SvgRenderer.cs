using System.Globalization;
using System.Xml.Linq;
using OxyPlot;
using OxyPlot.Annotations;
using OxyPlot.Axes;
using OxyPlot.Legends;
using OxyPlot.Series;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Common.Documents;

/// <summary>Draws a chart as SVG that scales with its page and follows the reader's light or dark mode.</summary>
public static class SvgRenderer
{
    // Narrow, so that its text is still legible when a phone scales it down.
    private const int Width = 560;

    private const string Background = "svg{background:#fff}@media (prefers-color-scheme:dark){svg{background:#0d1117}";
    private const string Style = Background + "text{fill:#e6edf3}[style*='stroke:black']{stroke:#e6edf3!important}}";

    // Okabe and Ito's colours, which people with colour blindness can tell apart.
    private static readonly OxyColor[] Palette =
    [
        .. new[] { "#2B8FD0", "#E69F00", "#009E73", "#CC79A7" }.Select(OxyColor.Parse),
    ];
    private static readonly MarkerType[] Markers = [MarkerType.Circle, MarkerType.Square, MarkerType.Triangle];
    private static readonly OxyColor Grid = OxyColor.FromArgb(60, 128, 128, 128);

    public static string Render(Chart chart)
    {
        var model = new PlotModel
        {
            Title = Format.Printable(chart.Title),
            TitleFontSize = 16,
            DefaultFont = "Arial, Helvetica, sans-serif",
            DefaultFontSize = 14,
            Culture = CultureInfo.InvariantCulture,
            DefaultColors = Palette,
            PlotAreaBorderColor = Grid,
            TitleHorizontalAlignment = TitleHorizontalAlignment.CenteredWithinView,
            Padding = new(12, 8, 28, 8),
        };
        model.Legends.Add(
            new Legend
            {
                LegendPlacement = LegendPlacement.Outside,
                LegendPosition = LegendPosition.BottomCenter,
                LegendOrientation = LegendOrientation.Horizontal,
                LegendFontSize = 14,
            }
        );
        var height = chart is BarChart bars ? AddBars(model, bars) : AddLines(model, (LineChart)chart);

        var exporter = new SvgExporter
        {
            Width = Width,
            Height = height,
            IsDocument = false,
            UseVerticalTextAlignmentWorkaround = true,
            TextMeasurer = new Measurer(),
        };
        var svg = XElement.Parse(exporter.ExportToString(model));
        svg.SetAttributeValue("viewBox", $"0 0 {Width} {height}");
        svg.AddFirst(
            new XElement(svg.Name.Namespace + "title", Format.Printable(chart.Title)),
            new XElement(svg.Name.Namespace + "style", Style)
        );
        return svg.ToString().ReplaceLineEndings("\n") + "\n";
    }

    private static int AddBars(PlotModel model, BarChart chart)
    {
        var categories = new CategoryAxis
        {
            Position = AxisPosition.Left,
            StartPosition = 1,
            EndPosition = 0,
            TickStyle = TickStyle.None,
            GapWidth = 0.5,
        };
        categories.Labels.AddRange(chart.Categories.Select(Format.Printable));
        model.Axes.Add(categories);
        model.Axes.Add(
            WithGrid(new LinearAxis { Minimum = 0, MaximumPadding = 0.14 }, AxisPosition.Bottom, chart.Unit)
        );
        foreach (var bars in chart.Series)
        {
            var series = chart.IsStacked ? new BarSeries { IsStacked = true } : new ErrorBarSeries { ErrorWidth = 0.3 };
            series.Title = bars.Title;
            foreach (var (index, bar) in bars.Values.Index())
            {
                if (bar is not (double value, double error))
                    continue;
                series.Items.Add(chart.IsStacked ? new BarItem(value, index) : new ErrorBarItem(value, error, index));
                if (chart.Series.Count == 1)
                    model.Annotations.Add(Label(Format.Number(value), new(value + error, index)));
            }

            model.Series.Add(series);
        }

        return 120 + (chart.Categories.Count * (chart.IsStacked ? 36 : 22 + (12 * chart.Series.Count)));
    }

    private static TextAnnotation Label(string text, DataPoint barEnd) =>
        new()
        {
            Text = text,
            TextPosition = barEnd,
            Offset = new(6, 0),
            StrokeThickness = 0,
            TextHorizontalAlignment = HorizontalAlignment.Left,
            TextVerticalAlignment = VerticalAlignment.Middle,
        };

    private static int AddLines(PlotModel model, LineChart chart)
    {
        var across = WithGrid(LineAxis(chart.IsLogX, least: double.NaN), AxisPosition.Bottom, chart.XTitle);
        if (!chart.IsLogX && chart.Series.SelectMany(line => line.Points).All(point => double.IsInteger(point.X)))
            across.MinimumMajorStep = 1;
        model.Axes.Add(across);
        model.Axes.Add(WithGrid(LineAxis(chart.IsLogY, least: 0), AxisPosition.Left, chart.YTitle));
        foreach (var (index, line) in chart.Series.Index())
        {
            var isFirstModel = line.IsModel && !chart.Series.Take(index).Any(earlier => earlier.IsModel);
            var color = isFirstModel ? OxyColors.Gray : Palette[index % Palette.Length];
            var series = new LineSeries
            {
                Title = Format.Printable(line.Title),
                Color = color,
                MarkerFill = color,
                MarkerSize = 4,
                LineStyle = line.IsModel ? LineStyle.Dash : LineStyle.Solid,
                MarkerType = line.IsModel ? MarkerType.None : Markers[index % Markers.Length],
            };
            series.Points.AddRange(
                line.Points.OrderBy(point => point.X).Select(point => new DataPoint(point.X, point.Y))
            );
            model.Series.Add(series);
        }

        return 400;
    }

    /// <param name="least">Where a linear axis starts; NaN leaves it to the data.</param>
    private static Axis LineAxis(bool isLog, double least)
    {
        Axis axis = isLog ? new LogarithmicAxis() : new LinearAxis { Minimum = least };
        axis.LabelFormatter = Format.Trimmed;
        axis.MinimumPadding = axis.MaximumPadding = 0.04;
        axis.AxisTitleDistance = 14;
        return axis;
    }

    private static Axis WithGrid(Axis axis, AxisPosition position, string title)
    {
        axis.Position = position;
        axis.Title = title;
        axis.MajorGridlineStyle = LineStyle.Solid;
        axis.MajorGridlineColor = Grid;
        axis.MinorTickSize = 0;
        return axis;
    }

    // OxyPlot measures text for PDF, and a browser draws it wider. Only the measuring of this context is used.
#pragma warning disable CS0618 // The exporter's own default measurer is this obsolete class.
    private sealed class Measurer() : PdfRenderContext(1, 1, OxyColors.White)
#pragma warning restore CS0618
    {
        public override OxySize MeasureText(string text, string fontFamily, double fontSize, double fontWeight) =>
            new(text.Sum(WidthInEms) * fontSize, fontSize * 1.2);

        private static double WidthInEms(char letter)
        {
            if (char.IsUpper(letter))
                return 0.7;
            return char.IsLetterOrDigit(letter) ? 0.55 : 0.4;
        }
    }
}
