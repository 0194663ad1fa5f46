package dev.tally.exec.scan;

import java.util.concurrent.atomic.AtomicInteger;

/// A split whose file is open. The scan threads share it, and each claims one chunk at a time.
abstract sealed class OpenSplit permits SplitReader, RowGroupSplit {
    final FileSplit split;
    final SourceFile sourceFile;
    private final AtomicInteger referenceCount = new AtomicInteger(1);

    OpenSplit(FileSplit split, SourceFile sourceFile) {
        this.split = split;
        this.sourceFile = sourceFile;
    }

    /// Returns the number of chunks. Valid after all have been claimed.
    abstract long getChunkCount();

    /// Returns whether the chunks that are read even after a fatal row have been claimed.
    abstract boolean isSampleTaken();

    abstract ScanStatistics.SplitResult toSplitResult();

    abstract void closeFile();

    /// Returns whether the last chunk is known to have ended inside a row, which the split now holds.
    boolean isInsideRow() {
        return false;
    }

    final boolean isShared() {
        return referenceCount.get() > 1;
    }

    /// Increments the reference count, which starts at 1. Returns false if the file is already closed.
    final boolean tryRetain() {
        return referenceCount.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /// Decrements the reference count. At zero, closes the file and returns true.
    final boolean release() {
        boolean isLastReference = referenceCount.decrementAndGet() == 0;
        if (isLastReference) {
            closeFile();
        }
        return isLastReference;
    }
}
