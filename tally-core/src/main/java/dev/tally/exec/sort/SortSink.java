package dev.tally.exec.sort;

import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.RecordBlock;
import dev.tally.exec.SinkOperator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Turns rows into records that sort by their keys, which no two rows share, with a payload that is made for
/// each.
public final class SortSink implements SinkOperator {
    private final List<SortKey> keys;
    private final List<SortKeyEncoder> keyEncoders;

    private final PayloadWriter payloadWriter;
    private final EncodedRecords records;
    private final RangePartitionWriter out;

    /// Writes the payload of each row's record.
    public interface PayloadWriter {
        void write(SelectionVector rows, RowEncoder out);
    }

    public SortSink(
            ExpressionCompiler compiler, List<SortKey> keys, PayloadWriter payloadWriter, RangePartitionWriter out) {
        this.keys = keys;
        this.keyEncoders = SortKeyEncoder.of(compiler, keys);

        this.payloadWriter = payloadWriter;
        this.out = out;
        records = new EncodedRecords(compiler.getCapacity());
    }

    public List<SortKey> getKeys() {
        return keys;
    }

    public PayloadWriter getPayloadWriter() {
        return payloadWriter;
    }

    /// Adds records that were encoded elsewhere.
    public void add(RecordBlock block) {
        out.add(block.data.bytes, block);
    }

    @Override
    public void prepare(SelectionVector rows) {
        records.encoder.reset(rows);
        SortKeyEncoder.encodeAll(keyEncoders, rows, records.encoder);
        records.finishKeys(rows);
        payloadWriter.write(rows, records.encoder);
    }

    @Override
    public void add(SelectionVector rows) {
        out.add(records, rows);
    }

    @Override
    public void finish() {
        out.finish();
    }
}
