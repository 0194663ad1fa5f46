package dev.tally.exec.window;

/// The current row of a [SortedRun], with the bounds of its partition and of its peers, the rows that tie with
/// it.
/// Ends are exclusive.
final class WindowPosition {
    long row = -1;
    long partitionStart;
    long partitionEnd;
    long peerStart;
    long peerEnd;
    long denseRank;

    private final PageCursor partitionCursor;
    private final PageCursor peerCursor;

    WindowPosition(PageCache pages) {
        partitionCursor = new PageCursor(pages);
        peerCursor = new PageCursor(pages);
    }

    void advance() {
        if (++row == partitionEnd) {
            partitionStart = row;
            partitionEnd = partitionCursor.findBoundary(row + 1, SortedRun.STARTS_PARTITION);
            denseRank = 0;
        }
        if (row == peerEnd) {
            peerStart = row;
            peerEnd = peerCursor.findBoundary(row + 1, SortedRun.STARTS_PEER_GROUP);
            denseRank++;
        }
    }
}
