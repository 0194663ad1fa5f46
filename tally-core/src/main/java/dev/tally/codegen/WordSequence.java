package dev.tally.codegen;

import dev.tally.exchange.Exchange;
import dev.tally.exec.ExecutionContext;
import dev.tally.util.PaddedByteBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/// An append-only sequence of words in the job's page store, which may spill. It is not thread-safe.
final class WordSequence {
    private final ExecutionContext context;
    private final Exchange pages;
    private long wordCount;

    WordSequence(ExecutionContext context) {
        this.context = context;
        pages = context.createExchange(1);
    }

    long getWordCount() {
        return wordCount;
    }

    /// Appends `count` words, which no block will split.
    void add(long[] words, int from, int count, PaddedByteBuffer scratch) {
        scratch.size = 0;
        scratch.ensureCapacity(Long.BYTES * count);
        viewAsWords(scratch).put(words, from, count);
        pages.accept(0, scratch.bytes, Long.BYTES * count);
        wordCount += count;
    }

    /// Ends the sequence, and returns the number of its blocks.
    int seal() {
        pages.getPartitions().getFirst().seal();
        return pages.getPartitions().getFirst().getBlockCount();
    }

    /// Frees a block, and returns its words, which alias `scratch`.
    LongBuffer takeBlock(int blockIndex, PaddedByteBuffer scratch) {
        scratch.size = 0;
        context.store().readAndFree(pages.getPartitions().getFirst().getBlockHandle(blockIndex), scratch);
        return viewAsWords(scratch).limit(scratch.size / Long.BYTES);
    }

    private static LongBuffer viewAsWords(PaddedByteBuffer buffer) {
        return ByteBuffer.wrap(buffer.bytes).order(ByteOrder.nativeOrder()).asLongBuffer();
    }
}
