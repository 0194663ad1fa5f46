package dev.tally.exec.join;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.hash.KeyHasher;
import dev.tally.memory.SpillablePageStore;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/// Builds a [JoinTable] from stored records. Each hash partition has its own range of buckets and entries, so threads
/// fill them without locks, and within their caches.
public final class JoinTableBuilder {
    /// A table with fewer rows stays in the cache even with more buckets, which make collisions rare.
    private static final int MAX_SMALL_TABLE_ROWS = 1 << 15;

    private final JoinSpec spec;
    private final List<List<Long>> partitionBlocks;
    private final SpillablePageStore store;

    /// The index of each partition's first row and the offset of its first entry, followed by the totals.
    private final int[] firstRows;

    private final int[] firstEntries;

    /// @param partitionBlocks for each hash partition, the handles of its blocks, which are not freed
    public JoinTableBuilder(JoinSpec spec, List<List<Long>> partitionBlocks, SpillablePageStore store) {
        this.spec = spec;
        this.partitionBlocks = partitionBlocks;
        this.store = store;
        firstRows = new int[partitionBlocks.size() + 1];
        firstEntries = new int[partitionBlocks.size() + 1];
    }

    /// Reads the blocks twice: to size the table, and to fill it.
    ///
    /// @param seed that of the partitioning, if there are several partitions
    public JoinTable build(long seed, int threadCount) {
        int partitionCount = partitionBlocks.size();
        forEachPartition(threadCount, () -> {
            PaddedByteBuffer block = new PaddedByteBuffer();
            return partition -> measurePartition(partition, block);
        });
        BytesVector nullColumns = encodeNullColumns();
        firstEntries[0] = JoinTable.HEADER_BYTES + nullColumns.lengths[0];
        for (int partition = 0; partition < partitionCount; partition++) {
            firstRows[partition + 1] += firstRows[partition];
            firstEntries[partition + 1] = Math.addExact(firstEntries[partition + 1], firstEntries[partition]);
        }
        int rowCount = firstRows[partitionCount];
        long minBucketCount = (long) rowCount * (rowCount <= MAX_SMALL_TABLE_ROWS ? 16 : 2);
        // A multiple of the partition count, so that a key's bucket is in the range of its partition.
        int bucketCount = Math.toIntExact((minBucketCount / partitionCount + 1) * partitionCount);
        JoinTable table =
                new JoinTable(new byte[firstEntries[partitionCount] + SwarBytes.PADDING], bucketCount, seed, rowCount);
        System.arraycopy(
                nullColumns.bytes,
                nullColumns.offsets[0],
                table.entries,
                JoinTable.HEADER_BYTES,
                nullColumns.lengths[0]);
        forEachPartition(threadCount, () -> new PartitionLoader(table));
        return table;
    }

    private void forEachPartition(int threadCount, Supplier<WorkerGroup.Worker> workerFactory) {
        if (partitionBlocks.size() == 1) {
            workerFactory.get().process(0);
        } else {
            WorkerGroup.forEach(threadCount, partitionBlocks.size(), workerFactory);
        }
    }

    private void measurePartition(int partition, PaddedByteBuffer block) {
        for (long handle : partitionBlocks.get(partition)) {
            block.size = 0;
            store.read(handle, block);
            int rowCount = countRecords(block);
            firstRows[partition + 1] += rowCount;
            firstEntries[partition + 1] +=
                    block.size + rowCount * (JoinTable.HEADER_BYTES - JoinSpec.MIN_FRAMING_BYTES);
        }
    }

    static int countRecords(PaddedByteBuffer records) {
        int recordCount = 0;
        for (int offset = 0; offset < records.size; offset = RecordLayout.getEndOffset(records.bytes, offset)) {
            recordCount++;
        }
        return recordCount;
    }

    private BytesVector encodeNullColumns() {
        MaterializedBatch batch = new MaterializedBatch(spec.rightTypes(), 1);
        SelectionVector rows = batch.selectFirst(1);
        RowEncoder encoder = new RowEncoder(1);
        encoder.reset(rows);
        for (Vector column : batch.columns) {
            Vectors.setNull(column, 0);
            VectorSerde.write(column, rows, encoder);
        }
        return encoder.encoded;
    }

    /// One thread's copying of records to entries, and linking of those entries.
    private final class PartitionLoader implements WorkerGroup.Worker {
        private static final int CAPACITY = RowBatch.DEFAULT_CAPACITY;

        private final JoinTable table;
        private final KeyHasher hasher;
        private final MsbRadixSorter records = new MsbRadixSorter();
        private final MaterializedBatch batch =
                new MaterializedBatch(JoinSpec.getRecordTypes(spec.rightTypes()), CAPACITY);
        private final BytesVector keys = (BytesVector) batch.columns[JoinSpec.KEY_CHANNEL];
        private final DecimalVector filter = (DecimalVector) batch.columns[JoinSpec.FILTER_CHANNEL];
        private final int[] cursors = new int[CAPACITY];
        private final int[] bitIndexes = new int[CAPACITY];
        private final BitSet unnormalizedColumns = new BitSet();
        private int nextEntry;
        private int maxColumnBytes;
        private boolean hasDuplicateKeys;

        PartitionLoader(JoinTable table) {
            this.table = table;
            hasher = new KeyHasher(table.seed);
        }

        @Override
        public void process(int partition) {
            records.data.size = 0;
            records.data.ensureCapacity(firstEntries[partition + 1] - firstEntries[partition]);
            for (long handle : partitionBlocks.get(partition)) {
                store.read(handle, records.data);
            }
            if (spec.preservesRightOrder()) {
                records.sort();
            } else {
                records.indexRecords();
            }
            nextEntry = firstEntries[partition];
            for (int first = 0; first < records.recordCount; first += CAPACITY) {
                loadBatch(first, Math.min(CAPACITY, records.recordCount - first), firstRows[partition] + first);
            }
            assert nextEntry <= firstEntries[partition + 1] : "partition " + partition + " exceeds its entries";
            for (int end = firstRows[partition + 1]; end > firstRows[partition]; end -= CAPACITY) {
                linkRows(Math.max(firstRows[partition], end - CAPACITY), end);
            }
            synchronized (table) {
                table.unnormalizedColumns.or(unnormalizedColumns);
                table.maxColumnBytes = Math.max(table.maxColumnBytes, maxColumnBytes);
                table.hasDuplicateKeys |= hasDuplicateKeys;
            }
        }

        private void loadBatch(int firstRecord, int rowCount, int firstRow) {
            byte[] bytes = records.data.bytes;
            for (int row = 0; row < rowCount; row++) {
                cursors[row] = RecordLayout.getPayloadOffset(bytes, records.recordOffsets[firstRecord + row]);
            }
            VectorSerde.read(bytes, cursors, rowCount, keys);
            VectorSerde.read(bytes, cursors, rowCount, filter);
            table.hashKeys(hasher, keys, batch.selectFirst(rowCount), bitIndexes);
            writeEntries(firstRecord, rowCount, firstRow);
            for (int column = 0; column < spec.rightTypes().size(); column++) {
                Vector values = batch.columns[JoinSpec.FIRST_COLUMN_CHANNEL + column];
                VectorSerde.read(bytes, cursors, rowCount, values);
                if (values instanceof BytesVector text && !isAllNfc(text, rowCount)) {
                    unnormalizedColumns.set(column);
                }
            }
        }

        /// Until an entry is linked, its `NEXT_KEY` field has its result of [JoinTable#hashKeys].
        private void writeEntries(int firstRecord, int rowCount, int firstRow) {
            byte[] source = records.data.bytes;
            byte[] entries = table.entries;
            for (int row = 0; row < rowCount; row++) {
                int keyLength = Math.max(0, keys.lengths[row]);
                int columnBytes =
                        RecordLayout.getEndOffset(source, records.recordOffsets[firstRecord + row]) - cursors[row];
                int matchCount = (int) filter.unscaledValues[row];
                int keyOffset = nextEntry + JoinTable.HEADER_BYTES;
                SwarBytes.putInt(entries, nextEntry + JoinTable.NEXT_KEY, bitIndexes[row]);
                SwarBytes.putInt(
                        entries, nextEntry + JoinTable.TAG, keyLength << JoinTable.MATCH_COUNT_BITS | matchCount);
                System.arraycopy(source, keys.offsets[row], entries, keyOffset, keyLength);
                System.arraycopy(source, cursors[row], entries, keyOffset + keyLength, columnBytes);
                table.rowEntries[firstRow + row] = nextEntry;
                nextEntry = keyOffset + keyLength + columnBytes;
                maxColumnBytes = Math.max(maxColumnBytes, columnBytes);
            }
        }

        private static boolean isAllNfc(BytesVector text, int rowCount) {
            for (int row = 0; row < rowCount; row++) {
                int start = text.offsets[row];
                int length = text.lengths[row];
                if (length > 0
                        && !Utf8.isAscii(text.bytes, start, length)
                        && Utf8.validate(text.bytes, start, start + length) != Utf8.ValidationResult.NFC) {
                    return false;
                }
            }
            return true;
        }

        /// Links from the last row to the first, so that the matches of a key are in ascending order.
        private void linkRows(int firstRow, int endRow) {
            for (int row = endRow - 1; row >= firstRow; row--) {
                int entry = table.rowEntries[row];
                int keyLength = JoinTable.getKeyLength(table.getTag(entry));
                if (keyLength > 0) {
                    linkEntry(entry, keyLength);
                }
            }
        }

        private void linkEntry(int entry, int keyLength) {
            int bitIndex = table.getNextKey(entry);
            int bucket = bitIndex / JoinTable.FILTER_BITS;
            table.filters[bucket] |= (byte) (1 << (bitIndex % JoinTable.FILTER_BITS));
            int previous = JoinTable.NO_ENTRY;
            int existing = table.buckets[bucket];
            while (existing != JoinTable.NO_ENTRY && !hasEqualKeys(entry, existing, keyLength)) {
                previous = existing;
                existing = table.getNextKey(existing);
            }
            int tag = table.getTag(entry);
            if (existing != JoinTable.NO_ENTRY && JoinTable.getMatchCount(tag) == 0) {
                return;
            }
            if (JoinTable.getMatchCount(table.getTag(existing)) > 0) {
                SwarBytes.putInt(table.entries, entry + JoinTable.NEXT_MATCH, existing);
                SwarBytes.putInt(table.entries, entry + JoinTable.TAG, tag + 1);
                hasDuplicateKeys = true;
            }
            SwarBytes.putInt(table.entries, entry + JoinTable.NEXT_KEY, table.getNextKey(existing));
            if (previous == JoinTable.NO_ENTRY) {
                table.buckets[bucket] = entry;
            } else {
                SwarBytes.putInt(table.entries, previous + JoinTable.NEXT_KEY, entry);
            }
        }

        private boolean hasEqualKeys(int entry, int other, int keyLength) {
            return JoinTable.getKeyLength(table.getTag(other)) == keyLength
                    && SwarBytes.rangeEquals(
                            table.entries,
                            entry + JoinTable.HEADER_BYTES,
                            table.entries,
                            other + JoinTable.HEADER_BYTES,
                            keyLength);
        }
    }
}
