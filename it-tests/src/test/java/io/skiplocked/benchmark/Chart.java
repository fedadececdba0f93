package io.skiplocked.benchmark;

import io.skiplocked.server.Server;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.util.List;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategoryChartBuilder;
import org.knowm.xchart.VectorGraphicsEncoder;
import org.knowm.xchart.style.Styler;

/** Draws the README's chart. */
final class Chart {
    private Chart() {}

    static void draw(List<Cell> cells, String file) throws IOException {
        CategoryChart chart = new CategoryChartBuilder()
                .width(960)
                .height(360)
                .title("Jobs a second, with skiplocked's ratio to the best hand-written queue")
                .build();
        chart.getStyler()
                .setOverlapped(false)
                .setAvailableSpaceFill(0.7)
                .setPlotGridVerticalLinesVisible(false)
                .setYAxisDecimalPattern("#,###")
                .setAxisTickLabelsFont(new Font(Font.SANS_SERIF, Font.PLAIN, 10))
                .setLegendPosition(Styler.LegendPosition.OutsideS)
                .setLegendLayout(Styler.LegendLayout.Horizontal)
                .setChartBackgroundColor(Color.WHITE)
                .setSeriesColors(new Color[] {new Color(0x1f6feb), new Color(0xafb8c1)});
        List<String> labels = cells.stream()
                .map(cell -> Table.figure(
                        cell.ratio() < 10 ? "%s %s %.2fx" : "%s %s %.0fx",
                        cell.server() == Server.MYSQL57 ? "5.7" : "8.4",
                        cell.load().name(),
                        cell.ratio()))
                .toList();
        chart.setXAxisTitle("MySQL version and workload");
        chart.addSeries(
                "skiplocked",
                labels,
                cells.stream().map(cell -> cell.rate(Way.DRIVER)).toList());
        chart.addSeries(
                "Best hand-written (on 8.4, native SKIP LOCKED)",
                labels,
                cells.stream().map(cell -> cell.rate(cell.best())).toList());
        VectorGraphicsEncoder.saveVectorGraphic(chart, file, VectorGraphicsEncoder.VectorGraphicsFormat.SVG);
    }
}
