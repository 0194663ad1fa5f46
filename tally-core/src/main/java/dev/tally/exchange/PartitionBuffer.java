package dev.tally.exchange;

import dev.tally.memory.SpillablePageStore;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The stored blocks of one partition. Threads append records to its open page, which is sealed as a block when it is
/// full or by [#seal]. A partition must be sealed before it is read.
public final class PartitionBuffer {
    private static final byte[] EMPTY = {};

    private final SpillablePageStore store;
    private long[] blockHandles = {};
    private int blockCount;
    private long sizeInBytes;

    /// The array of the open page: a slab of the store, or `spillBuffer` for a disk page.
    private byte[] openPageArray = EMPTY;

    private byte[] spillBuffer = EMPTY;
    private int page;
    private int pageOffset;
    private int usedPageBytes;

    PartitionBuffer(SpillablePageStore store) {
        this.store = store;
    }

    /// Appends `length` bytes of complete records.
    @DontInline
    void add(byte[] records, int length) {
        byte[] target;
        int offset;
        boolean openedNewPage;
        synchronized (this) {
            sizeInBytes += length;
            if (length > store.getPageBytes()) {
                add(store.putBlock(records, length));
                return;
            }
            offset = reserve(length);
            target = openPageArray;
            openedNewPage = usedPageBytes == length;
            if (page < 0) {
                System.arraycopy(records, 0, target, offset, length);
                return;
            }
        }
        // Copy outside the lock: releasing it waits for pending stores, and these miss every cache.
        System.arraycopy(records, 0, target, offset, length);
        if (openedNewPage) {
            store.preallocateSlab();
        }
    }

    /// Reserves `length` bytes, and returns their offset in `openPageArray`.
    private int reserve(int length) {
        if (usedPageBytes + length > store.getPageBytes()) {
            closePage();
        }
        if (usedPageBytes == 0) {
            page = store.allocatePage();
            if (page < 0 && spillBuffer.length == 0) {
                spillBuffer = new byte[store.getPageBytes()];
            }
            openPageArray = page < 0 ? spillBuffer : store.getSlab(page);
            pageOffset = page < 0 ? 0 : store.getSlabOffset(page);
        }
        usedPageBytes += length;
        return pageOffset + usedPageBytes - length;
    }

    private void closePage() {
        if (usedPageBytes > 0) {
            if (page < 0) {
                store.writePage(page, spillBuffer, 0, usedPageBytes);
            }
            add(SpillablePageStore.createHandle(page, usedPageBytes));
            usedPageBytes = 0;
        }
    }

    @DontInline
    private void add(long handle) {
        if (blockCount == blockHandles.length) {
            blockHandles = Arrays.copyOf(blockHandles, Math.max(4, blockCount + blockCount / 2));
        }
        blockHandles[blockCount++] = handle;
    }

    /// Stores the open page as a block. More records may be added afterwards.
    public synchronized void seal() {
        closePage();
        openPageArray = spillBuffer = EMPTY;
    }

    public static void sealAll(List<PartitionBuffer> partitions) {
        for (PartitionBuffer partition : partitions) {
            partition.seal();
        }
    }

    public synchronized int getBlockCount() {
        if (usedPageBytes > 0) {
            throw new IllegalStateException("the partition has " + usedPageBytes + " bytes that are not sealed");
        }
        return blockCount;
    }

    /// Replaces the contents of `target` with all blocks, and frees them.
    public void readAndFreeAll(PaddedByteBuffer target) {
        target.size = 0;
        target.ensureCapacity(Math.toIntExact(getSizeInBytes()));
        for (int i = 0; i < getBlockCount(); i++) {
            store.readAndFree(getBlockHandle(i), target);
        }
    }

    public synchronized long getBlockHandle(int index) {
        return blockHandles[index];
    }

    public synchronized long getSizeInBytes() {
        return sizeInBytes;
    }

    /// The handles of all the blocks of `partitions`.
    public static List<Long> listBlocks(List<PartitionBuffer> partitions) {
        List<Long> blocks = new ArrayList<>();
        for (PartitionBuffer partition : partitions) {
            for (int index = 0; index < partition.getBlockCount(); index++) {
                blocks.add(partition.getBlockHandle(index));
            }
        }
        return blocks;
    }

    public static long sealAndGetTotalBytes(List<PartitionBuffer> partitions) {
        sealAll(partitions);
        long total = 0;
        for (PartitionBuffer partition : partitions) {
            total += partition.getSizeInBytes();
        }
        return total;
    }
}
