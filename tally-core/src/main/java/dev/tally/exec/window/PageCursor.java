package dev.tally.exec.window;

import static java.util.Objects.requireNonNull;

import dev.tally.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Reads the rows of a [SortedRun] by index. It is fast while successive indexes are on one page.
final class PageCursor {
    private final PageCache pages;
    private PageCache.@Nullable Page page;

    PageCursor(PageCache pages) {
        this.pages = pages;
    }

    /// Moves to the page that contains `row`, and returns the row's index in that page's vectors.
    int seek(long row) {
        if (page == null || row >= page.endRow || row < page.firstRow) {
            if (page != null) {
                page.cursorCount--;
            }
            page = pages.acquire(pages.getRun().findPage(row));
        }
        return (int) (row - page.firstRow);
    }

    Vector getColumn(int channel) {
        return getPage().columns[channel];
    }

    PageCache.Page getPage() {
        return requireNonNull(page);
    }

    /// Returns the first row from `start` that begins at least this kind of boundary, or the run's row count.
    long findBoundary(long start, byte boundary) {
        long rowCount = pages.getRun().getRowCount();
        for (long row = start; row < rowCount; ) {
            int index = seek(row);
            byte[] boundaries = getPage().boundaries;
            for (long end = getPage().endRow; row < end; row++, index++) {
                if (boundaries[index] >= boundary) {
                    return row;
                }
            }
        }
        return rowCount;
    }
}
