package dev.tally.stage;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exchange.RecordLayout;
import dev.tally.exec.BatchConsumer;
import dev.tally.hash.KeyHasher;
import dev.tally.memory.SpillablePageStore;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/// Adds up the counts of equal words in the partitions that [NumberCountWriter]s have written, on one thread. A
/// partition whose words might not fit in memory is read in several passes, each for one range of hashes.
final class NumberCountMerger implements WorkerGroup.Worker {
    /// A distinct word takes at most this many times its stored size, in arrays that have just doubled.
    private static final int MAX_EXPANSION = 8;

    private static final int MAX_PASS_BYTES = 64 << 20;

    /// The inverse of the maximum load factor.
    private static final int SLOTS_PER_WORD = 4;

    private final List<PartitionBuffer> partitions;
    private final SpillablePageStore store;
    private final long passBytes;
    private final BatchConsumer consumer;
    private final NumberCountBatch batch;
    private final KeyHasher hasher = new KeyHasher(ThreadLocalRandom.current().nextLong());
    private final PaddedByteBuffer block = new PaddedByteBuffer();

    /// The distinct words and their counts, from index 1 to `size`. An empty slot has 0.
    private long[] words = new long[64];

    private long[] counts = new long[words.length];
    private int[] slots = new int[SLOTS_PER_WORD * words.length];
    private int size;

    NumberCountMerger(List<PartitionBuffer> partitions, int columnCount, BatchConsumer consumer, StageContext context) {
        this.partitions = partitions;
        this.consumer = consumer;
        store = context.getResources().store();
        passBytes =
                Math.clamp(context.budget().getHashTableBytes() / MAX_EXPANSION, store.getPageBytes(), MAX_PASS_BYTES);
        batch = new NumberCountBatch(columnCount, context.capacity());
    }

    @Override
    public void process(int index) {
        PartitionBuffer partition = partitions.get(index);
        long passCount = Math.ceilDiv(partition.getSizeInBytes(), passBytes);
        for (int pass = 0; pass < passCount; pass++) {
            for (int blockIndex = 0; blockIndex < partition.getBlockCount(); blockIndex++) {
                WorkerGroup.checkCancelled();
                block.size = 0;
                store.read(partition.getBlockHandle(blockIndex), block);
                if (pass + 1 == passCount) {
                    store.freeBlock(partition.getBlockHandle(blockIndex));
                }
                for (int record = 0; record < block.size; ) {
                    record = addRecord(record, pass, passCount);
                }
            }
            drainTable();
        }
    }

    /// Returns the offset of the next record.
    @DontInline
    private int addRecord(int record, int pass, long passCount) {
        byte[] bytes = block.bytes;
        int start = RecordLayout.getPayloadOffset(bytes, record);
        int end = RecordLayout.getEndOffset(bytes, record);
        while (size + (end - start) / Long.BYTES >= words.length) {
            growTable();
        }
        for (int offset = start; offset < end; ) {
            long word = SwarBytes.getLong(bytes, offset);
            long count = 1;
            offset += Long.BYTES;
            if (offset < end && SwarBytes.getLong(bytes, offset) < 0) {
                count = -SwarBytes.getLong(bytes, offset);
                offset += Long.BYTES;
            }
            int hash = hasher.hash(word, 0);
            if ((Integer.toUnsignedLong(hash) * passCount) >>> 32 == pass) {
                addWord(word, hash, count);
            }
        }
        return end;
    }

    private void addWord(long word, int hash, long count) {
        int slot = findSlot(word, hash);
        if (slots[slot] == 0) {
            slots[slot] = ++size;
            words[size] = word;
            counts[size] = count;
        } else {
            counts[slots[slot]] += count;
        }
    }

    private int findSlot(long word, int hash) {
        int slot = hash & (slots.length - 1);
        while (slots[slot] != 0 && words[slots[slot]] != word) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    @DontInline
    private void growTable() {
        words = Arrays.copyOf(words, 2 * words.length);
        counts = Arrays.copyOf(counts, words.length);
        slots = new int[SLOTS_PER_WORD * words.length];
        for (int index = 1; index <= size; index++) {
            slots[findSlot(words[index], hasher.hash(words[index], 0))] = index;
        }
    }

    private void drainTable() {
        for (int first = 1; first <= size; first += batch.getCapacity()) {
            consumer.accept(batch.load(words, counts, first, Math.min(batch.getCapacity(), size + 1 - first)));
        }
        Arrays.fill(slots, 0);
        size = 0;
    }

    @Override
    public void finish() {
        consumer.finish();
    }
}
