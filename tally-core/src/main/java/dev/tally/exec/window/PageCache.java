package dev.tally.exec.window;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.VectorSerde;
import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The decoded pages of one [SortedRun] that a thread's cursors are on. Cursors that are near each other share
/// a page.
final class PageCache {
    /// A decoded page. It is reused for another page once no cursor is on it.
    static final class Page {
        final PaddedByteBuffer block = new PaddedByteBuffer();
        final Vector[] columns;
        final int[] cursors;

        /// For each row, the [SortedRun] boundary that it starts, or 0.
        final byte[] boundaries;
        int index = -1;
        long firstRow;
        long endRow;
        int cursorCount;

        Page(List<LogicalType> types, int capacity) {
            columns = new MaterializedBatch(types, capacity).columns;
            cursors = new int[capacity];
            boundaries = new byte[capacity];
        }
    }

    /// Unused pages stay decoded up to this count, because a cursor that looks ahead leaves pages that others reach
    /// soon.
    private static final int MIN_PAGE_COUNT = 4;

    private final List<LogicalType> types;
    private final int capacity;

    /// From the least recently acquired to the most.
    private final List<Page> pages = new ArrayList<>();

    private @Nullable SortedRun run;

    PageCache(List<LogicalType> types, int capacity) {
        this.types = types;
        this.capacity = capacity;
    }

    /// Invalidates all cursors.
    void setRun(SortedRun newRun) {
        run = newRun;
        for (Page page : pages) {
            page.index = -1;
            page.cursorCount = 0;
        }
    }

    SortedRun getRun() {
        return Objects.requireNonNull(run);
    }

    Page acquire(int pageIndex) {
        Page page = removePage(pageIndex);
        if (page.index != pageIndex) {
            WorkerGroup.checkCancelled();
            page.index = pageIndex;
            page.firstRow = getRun().getFirstRow(pageIndex);
            page.endRow = getRun().getFirstRow(pageIndex + 1);
            byte[] bytes = getRun().loadPage(pageIndex, page);
            for (Vector column : page.columns) {
                VectorSerde.read(bytes, page.cursors, (int) (page.endRow - page.firstRow), column);
            }
        }
        page.cursorCount++;
        pages.add(page);
        return page;
    }

    /// Removes and returns the page with this index, or else one that can be overwritten.
    private Page removePage(int pageIndex) {
        int unusedIndex = -1;
        for (int i = pages.size() - 1; i >= 0; i--) {
            if (pages.get(i).index == pageIndex) {
                return pages.remove(i);
            }
            unusedIndex = pages.get(i).cursorCount == 0 ? i : unusedIndex;
        }
        return unusedIndex >= 0 && pages.size() >= MIN_PAGE_COUNT
                ? pages.remove(unusedIndex)
                : new Page(types, capacity);
    }
}
