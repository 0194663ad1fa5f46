package dev.tally.exec.window;

import dev.tally.type.LogicalType;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;

/// The minimum or maximum over a frame, in amortized constant time for each row, by the two-stack algorithm.
///
/// The frame is a front, with the extremum of each suffix, and a back, with one running extremum. When the front is
/// empty, the back becomes the front. Suffix extrema are kept for each page, and for each row only of the page that
/// contains the frame's start, so the memory is one value for each page of the frame.
final class SlidingExtremum implements WindowEvaluator {
    private static final int NO_ROW = -1;

    private final WindowFunction function;
    private final LogicalType type;
    private final PageCache pages;
    private final PageCursor startCursor;
    private final PageCursor endCursor;
    /// The front ends and the back starts at `middle`; the back ends at `end`.
    private long middle;

    private long end;
    private final Vector backExtremum;
    /// For each page of the front from `firstPageIndex`, the extremum of the front's rows after that page.
    private Vector pageSuffixes;

    private int firstPageIndex;
    /// For each row of the page `indexedPage`, the row with the extremum from there to the end of the page or the
    /// front.
    private int[] rowSuffixes = {};

    private int indexedPage = -1;

    SlidingExtremum(WindowFunction function, LogicalType type, PageCache pages) {
        this.function = function;
        this.type = type;
        this.pages = pages;
        startCursor = new PageCursor(pages);
        endCursor = new PageCursor(pages);
        backExtremum = Vector.of(type, 1);
        pageSuffixes = Vector.of(type, 1);
        backExtremum.setNull(0);
    }

    @Override
    public void evaluate(WindowPosition position, Vector out, int outRow) {
        long start = function.frame().getStart(position);
        if (start >= end) {
            middle = end = start;
            backExtremum.setNull(0);
        } else if (start > middle) {
            moveBackToFront(start);
        }
        for (long frameEnd = function.frame().getEnd(position); end < frameEnd; end++) {
            int index = endCursor.seek(end);
            updateBack(endCursor.getColumn(function.channel()), index);
        }
        Vector best = backExtremum;
        int bestRow = 0;
        if (start < middle) {
            int row = findRowSuffix(start);
            int page = indexedPage - firstPageIndex;
            if (isBetter(pageSuffixes, page, best, bestRow)) {
                best = pageSuffixes;
                bestRow = page;
            }
            if (isBetter(startCursor.getColumn(function.channel()), row, best, bestRow)) {
                best = startCursor.getColumn(function.channel());
                bestRow = row;
            }
        }
        Vectors.copy(best, bestRow, out, outRow);
    }

    private void updateBack(Vector values, int row) {
        if (isBetter(values, row, backExtremum, 0)) {
            if (backExtremum instanceof BytesVector text) {
                text.size = 0;
            }
            Vectors.copy(values, row, backExtremum, 0);
        }
    }

    private void moveBackToFront(long start) {
        SortedRun run = pages.getRun();
        firstPageIndex = run.findPage(start);
        int lastPageIndex = run.findPage(end - 1);
        pageSuffixes = Vector.of(type, lastPageIndex - firstPageIndex + 1);
        backExtremum.setNull(0);
        long row = end - 1;
        for (int page = lastPageIndex; page >= firstPageIndex; page--) {
            Vectors.copy(backExtremum, 0, pageSuffixes, page - firstPageIndex);
            for (; page > firstPageIndex && row >= run.getFirstRow(page); row--) {
                int index = startCursor.seek(row);
                updateBack(startCursor.getColumn(function.channel()), index);
            }
        }
        backExtremum.setNull(0);
        middle = end;
        indexedPage = NO_ROW;
    }

    private int findRowSuffix(long start) {
        int startIndex = startCursor.seek(start);
        PageCache.Page page = startCursor.getPage();
        if (page.index != indexedPage) {
            indexedPage = page.index;
            int endIndex = (int) (Math.min(middle, page.endRow) - page.firstRow);
            rowSuffixes = rowSuffixes.length < endIndex ? new int[(int) (page.endRow - page.firstRow)] : rowSuffixes;
            Vector values = startCursor.getColumn(function.channel());
            for (int index = endIndex - 1, best = index; index >= startIndex; index--) {
                best = isBetter(values, index, values, best) ? index : best;
                rowSuffixes[index] = best;
            }
        }
        return rowSuffixes[startIndex];
    }

    private boolean isBetter(Vector values, int row, Vector best, int bestRow) {
        if (values.isNull(row) || best.isNull(bestRow)) {
            return !values.isNull(row);
        }
        if (values instanceof DecimalVector decimals) {
            int order = decimals.compare(row, (DecimalVector) best, bestRow);
            return function.kind() == WindowFunction.Kind.MAX ? order > 0 : order < 0;
        }
        BytesVector left = (BytesVector) values;
        BytesVector right = (BytesVector) best;
        return SwarBytes.compare(
                        left.bytes,
                        left.offsets[row],
                        left.lengths[row],
                        right.bytes,
                        right.offsets[bestRow],
                        right.lengths[bestRow])
                < 0;
    }
}
