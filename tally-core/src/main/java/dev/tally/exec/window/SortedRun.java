package dev.tally.exec.window;

import java.util.Arrays;

/// Complete window partitions, sorted, as pages of at most one batch each.
final class SortedRun {
    /// The boundary that a row starts, if any. A row that starts a partition also starts a peer group.
    static final byte STARTS_PEER_GROUP = 1;

    static final byte STARTS_PARTITION = 2;

    /// Locates the rows of a page.
    interface PageLoader {
        /// Sets the page's `cursors` to each row's columns and its `boundaries`, and returns the bytes of the rows.
        byte[] loadPage(int pageIndex, PageCache.Page page);
    }

    private final PageLoader loader;
    private final Runnable freePages;

    /// The index of each page's first row, followed by the row count.
    private final long[] firstRows;

    /// @param rowCounts of each page
    SortedRun(int[] rowCounts, PageLoader loader, Runnable freePages) {
        this.loader = loader;
        this.freePages = freePages;
        firstRows = new long[rowCounts.length + 1];
        for (int index = 0; index < rowCounts.length; index++) {
            firstRows[index + 1] = firstRows[index] + rowCounts[index];
        }
    }

    long getRowCount() {
        return firstRows[firstRows.length - 1];
    }

    long getFirstRow(int pageIndex) {
        return firstRows[pageIndex];
    }

    int findPage(long row) {
        int index = Arrays.binarySearch(firstRows, row);
        return index >= 0 ? index : -index - 2;
    }

    byte[] loadPage(int pageIndex, PageCache.Page page) {
        return loader.loadPage(pageIndex, page);
    }

    void free() {
        freePages.run();
    }
}
