package dev.tally.exec.scan;

import dev.tally.exec.BatchConsumer;
import dev.tally.format.TextScannerFactory;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.Encoding;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.io.Transcoder;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.RegularRecords;
import dev.tally.format.text.TextScanner;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.RowError;
import dev.tally.vector.WarningCollector;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One thread of a [TableScan]. Passes the rows of each chunk to its consumer, and records the invalid rows.
final class ScanWorker {
    /// A smaller input takes less time than generating and compiling a loop for it.
    private static final long MIN_CHUNKS_FOR_GENERATION = 32;

    private final int tableId;
    private final InputDescriptor descriptor;
    private final int capacity;
    private final int chunkSize;
    private final BatchConsumer consumer;
    private final @Nullable RejectSink rejects;
    private final ScanStatistics statistics;
    private final Chunk chunk = new Chunk();
    private final PaddedByteBuffer scratch = new PaddedByteBuffer();
    private final Map<Encoding, Transcoder> transcoders = new HashMap<>();
    private final int[] validRows;
    private final WarningCollector warnings = new WarningCollector();
    private @Nullable TextScanner scanner;
    private @Nullable FileFormat format;

    /// The number of lines in the split before `countedOffset` in the current chunk.
    private long lineCount;

    private int countedOffset;
    private long firstSkippedPosition = Long.MAX_VALUE;

    /// The stored size of the input plus the bytes scanned so far, since a stream has no size.
    private long knownBytes;

    ScanWorker(
            int tableId,
            InputDescriptor descriptor,
            int capacity,
            int chunkSize,
            BatchConsumer consumer,
            @Nullable RejectSink rejects,
            ScanStatistics statistics) {
        this.tableId = tableId;
        this.descriptor = descriptor;
        this.capacity = capacity;
        this.chunkSize = chunkSize;
        this.consumer = consumer;
        this.rejects = rejects;
        this.statistics = statistics;
        validRows = new int[capacity];
        knownBytes = descriptor.getStoredBytes(descriptor.createSplits());
    }

    /// Processes the next chunk of `splitReader`. Returns the chunk index, or -1 at the end of the split.
    @SuppressWarnings("ReferenceEquality") // Files of one layout share it, and a record's first equals takes 7 ms.
    long processChunk(SplitReader splitReader, LongRowReservation reservation) {
        long chunkIndex = splitReader.readChunk(
                chunk, scratch, encoding -> transcoders.computeIfAbsent(encoding, Transcoder::new), reservation);
        if (chunkIndex < 0) {
            return chunkIndex;
        }
        if (scanner == null || splitReader.sourceFile.format() != format) {
            format = splitReader.sourceFile.format();
            scanner = TextScannerFactory.createScanner(format, descriptor.nullMarkers(), capacity);
        }
        TextScanner batch = scanner;
        batch.setMapping(splitReader.sourceFile.mapping());
        batch.setOriginEncoder((out, row) -> RowOrigin.encode(
                tableId,
                createBadRowInfo(splitReader, batch.getRowStart(row), RowError.WITHOUT_MESSAGE),
                chunk.bytes,
                batch.getRowStart(row),
                batch.getRowEnd(row),
                out));
        lineCount = splitReader.tokenizeChunk(chunk, chunkIndex, batch, reservation);
        countedOffset = chunk.from;
        knownBytes += chunk.to - chunk.from;
        batch.omitErrorMessages = rejects == null && firstSkippedPosition < chunk.position;
        readRows(splitReader, batch);
        return chunkIndex;
    }

    /// After a fatal row, only the remaining sampled rows are read.
    private void readRows(SplitReader splitReader, TextScanner batch) {
        long readCount = 0;
        long skippedCount = 0;
        boolean stopped = false;
        while (true) {
            if (!stopped && knownBytes >= MIN_CHUNKS_FOR_GENERATION * chunkSize) {
                readCount += consumeInPlace(splitReader, batch);
            }
            int count = batch.nextBatch();
            if (count == 0) {
                break;
            }
            readCount += count;

            boolean sampled = chunk.position + batch.getRowStart(0) < splitReader.sampleEnd;
            if (stopped && !sampled) {
                return;
            }
            consumer.accept(batch.selectFirst(count).selectValid(validRows));
            if (sampled) {
                countSample(splitReader, batch, count);
            }
            for (int row = 0; !stopped && batch.hasErrors() && row < count; row++) {
                RowError error = batch.getRowError(row);
                if (error != null && (error.fatal() || !descriptor.skipBadRows())) {
                    statistics.recordFatalRow(createBadRowInfo(
                            splitReader,
                            batch.getRowStart(row),
                            batch.isTotalRow(row) ? addTotalRowHint(error) : error));
                    stopped = true;
                } else if (error != null) {
                    skippedCount++;
                    skipRow(splitReader, batch.getRowStart(row), batch.getRowEnd(row), error);
                }
            }
        }
        statistics.addRowCounts(readCount, skippedCount);
        statistics.countTruncated(batch.getTruncatedRowCount());
        statistics.countSubtotals(batch.getSubtotalRowCount());
        for (String notice : batch.getTotalRowNotices()) {
            warnings.addWarning(splitReader.sourceFile.name() + ": " + notice);
        }
    }

    /// Lets a generated loop consume rows, and counts those that belong to the sample as valid.
    private int consumeInPlace(SplitReader splitReader, TextScanner batch) {
        long sampleEnd = splitReader.sampleEnd - chunk.position;
        RegularRecords records = sampleEnd > chunk.from ? batch.findRegularRecords() : null;
        if (records == null) {
            return consumer.consumeInPlace(batch);
        }
        int firstRecord = records.getNextRecord();
        int rowCount = consumer.consumeInPlace(batch);
        statistics.addSample(splitReader.split.fileIndex(), -records.countConsumedBefore(firstRecord, (int) sampleEnd));
        return rowCount;
    }

    private void countSample(SplitReader splitReader, TextScanner batch, int count) {
        int excess = 0;
        for (int row = 0; row < count && chunk.position + batch.getRowStart(row) < splitReader.sampleEnd; row++) {
            excess += batch.getRowError(row) == null && !batch.suspectRows.get(row) ? -1 : 1;
        }
        batch.suspectRows.clear();
        statistics.addSample(splitReader.split.fileIndex(), excess);
    }

    private static RowError addTotalRowHint(RowError error) {
        return error.fatal()
                ? error
                : new RowError(error.reason(), "It is labelled as a total. Use --total-rows skip to exclude it.", true);
    }

    private void skipRow(SplitReader splitReader, int start, int end, RowError error) {
        if (chunk.position + start < firstSkippedPosition) {
            firstSkippedPosition = chunk.position + start;
            statistics.recordSkippedRow(createBadRowInfo(splitReader, start, error));
        }
        if (rejects != null) {
            rejects.add(createBadRowInfo(splitReader, start, error), chunk.bytes, start, end - start);
        }
    }

    private BadRowInfo createBadRowInfo(SplitReader splitReader, int start, RowError error) {
        lineCount += LineTerminators.countLines(chunk.bytes, countedOffset, start)
                - LineTerminators.countLines(chunk.bytes, start, countedOffset);
        countedOffset = start;
        Encoding encoding = splitReader.sourceFile.encoding();
        if (!encoding.isUtf8() && error.reason().equals(TextScanner.MALFORMED.reason())) {
            String hint = "If the file has another encoding, name that one with --encoding.";
            return new BadRowInfo(
                    chunk.position + start,
                    splitReader.split,
                    lineCount,
                    new RowError("the row is not valid text in " + encoding.charset(), hint, false));
        }
        return new BadRowInfo(chunk.position + start, splitReader.split, lineCount, error);
    }

    /// Emits the output of the last chunk, unless a fatal row occurs in or before it.
    void emitOutput() {
        BadRowInfo fatalRow = statistics.getFatalRow();
        if (fatalRow == null || fatalRow.position() >= chunk.position + chunk.to) {
            consumer.emitOutput();
        }
    }

    void finish() {
        consumer.finish();
        statistics.getWarningCollector().merge(warnings);
        if (rejects != null) {
            rejects.finish();
        }
    }
}
