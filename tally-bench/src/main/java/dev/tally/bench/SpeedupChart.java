package dev.tally.bench;

import java.util.List;

/// Renders the speedups as an SVG bar chart, with a line at 1, where tally and the fastest peer are equal.
final class SpeedupChart {
    private static final int LABEL_WIDTH = 110;
    private static final int BAR_WIDTH = 480;
    private static final int ROW_HEIGHT = 20;
    private static final int TOP_MARGIN = 32;

    private SpeedupChart() {}

    static String renderSvg(List<Measurement> measurements) {
        List<Measurement> rows = measurements.stream()
                .filter(row -> row.computeSpeedup().isPresent())
                .toList();
        double pixelsPerUnit = BAR_WIDTH
                / rows.stream()
                        .mapToDouble(row -> row.computeSpeedup().orElseThrow())
                        .reduce(1, Math::max);
        var bars = new StringBuilder();
        int y = TOP_MARGIN;
        for (Measurement row : rows) {
            double speedup = row.computeSpeedup().orElseThrow();
            long width = Math.round(speedup * pixelsPerUnit);
            bars.append(
                    """
                <g transform="translate(%s %s)"><text x="-6" y="12" text-anchor="end">%s</text>\
                <rect width="%s" height="15" fill="#3b76b5"/><text x="%s" y="12">%s×</text></g>
                """.formatted(LABEL_WIDTH, y, row.job(), width, width + 5, ResultTable.formatDecimal(speedup, 1)));
            y += ROW_HEIGHT;
        }
        return """
            <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
            <rect width="100%%" height="100%%" fill="white"/>
            <text x="%s" y="18" font-weight="bold">Times as fast as the fastest peer (dashed: level)</text>
            %s<path d="M%s %sV%s" stroke="black" stroke-dasharray="3"/>
            </svg>
            """.formatted(
                        LABEL_WIDTH + BAR_WIDTH + 50,
                        y + 6,
                        LABEL_WIDTH,
                        bars,
                        LABEL_WIDTH + Math.round(pixelsPerUnit),
                        TOP_MARGIN - 4,
                        y);
    }
}
