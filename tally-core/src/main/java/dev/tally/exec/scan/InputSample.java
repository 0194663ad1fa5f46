package dev.tally.exec.scan;

import java.util.ArrayList;
import java.util.List;

/// Small splits that are spread evenly over the splittable files of a table. Both engines size their samples here.
///
/// @param splitBytes the chunk size with which to scan `splits`
/// @param scaleFactor the stored size of the table divided by that of `splits`
public record InputSample(List<FileSplit> splits, int splitBytes, double scaleFactor) {
    /// The split count for an estimate that does not depend on a number of ranges.
    public static final int DEFAULT_SPLIT_COUNT = 128;

    private static final int MAX_SPLIT_COUNT = 16_384;

    /// The total size of the splits, unless each would be outside the following limits.
    private static final int TARGET_BYTES = 512 << 10;

    private static final int MIN_SPLIT_BYTES = 512;
    private static final int MAX_SPLIT_BYTES = 4 << 10;

    /// A table that is smaller than the sample is still divided into `splitCount` splits, down to this size.
    private static final int MIN_SMALL_TABLE_SPLIT_BYTES = 16;

    /// Opening a row group is expensive, so columnar files get fewer and larger splits.
    private static final int MAX_ROW_GROUPS = 16;

    /// Samples `table` at about `splitCount` offsets. Sorted input yields no more ranges than that.
    public static InputSample of(InputDescriptor table, long splitCount) {
        long splittableBytes = 0;
        for (SourceFile file : table.files()) {
            splittableBytes += file.isSplittable() ? file.size() : 0;
        }
        int count = Math.clamp(splitCount, 1, MAX_SPLIT_COUNT);
        int splitBytes = Math.clamp(
                splittableBytes / count,
                MIN_SMALL_TABLE_SPLIT_BYTES,
                Math.clamp(TARGET_BYTES / count, MIN_SPLIT_BYTES, MAX_SPLIT_BYTES));
        boolean isColumnar =
                !table.files().isEmpty() && table.files().getFirst().isColumnar();
        int mergeFactor = isColumnar ? Math.ceilDiv(count, MAX_ROW_GROUPS) : 1;
        List<FileSplit> splits =
                spreadSplits(table.files(), splittableBytes / (count / mergeFactor), splitBytes * mergeFactor);
        return new InputSample(
                splits,
                splitBytes,
                (double) table.getStoredBytes(table.createSplits()) / Math.max(1, table.getStoredBytes(splits)));
    }

    private static List<FileSplit> spreadSplits(List<SourceFile> files, long spacing, int splitBytes) {
        long stride = Math.max(splitBytes, spacing);
        List<FileSplit> splits = new ArrayList<>();
        long nextOffset = stride / 2;
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            long size =
                    files.get(fileIndex).isSplittable() ? files.get(fileIndex).size() : 0;
            for (; nextOffset < size; nextOffset += stride) {
                long start = nextOffset / splitBytes * splitBytes;
                splits.add(new FileSplit(fileIndex, start, start + splitBytes));
            }
            nextOffset -= size;
        }
        return splits;
    }
}
