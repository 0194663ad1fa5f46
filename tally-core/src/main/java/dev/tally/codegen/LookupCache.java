package dev.tally.codegen;

import static java.util.Objects.requireNonNull;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.format.text.RegularRecords;
import dev.tally.sql.Expr;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Maps the raw bytes of a field to the result of an expression of that field. It evaluates nothing itself: a row with
/// a new value is deferred, and the result is copied from the vectorized path afterwards. So every function works in
/// a generated loop, and its errors and warnings have one definition.
final class LookupCache {
    /// Ninety years of dates. A larger table would not stay in a core's private caches.
    static final int MAX_ENTRIES = 1 << 15;

    /// The state of a value whose rows are always deferred.
    static final long NOT_REPRESENTABLE = Long.MIN_VALUE;

    static final int MAX_SORT_KEY_BYTES = 127;

    private static final int BYTES_PER_KEY_TEXT = 100;

    enum Kind {
        /// An entire filter, in which null is false.
        FILTER,
        /// A boolean or an integer.
        INTEGER,
        /// A group key, whose result is an index in the [KeyDictionary].
        GROUP_KEY,
        /// An encoded sort key, whose result is an argument for [#copySortKey].
        SORT_KEY
    }

    /// @param sortKey the key that `expression` belongs to, for [Kind#SORT_KEY]
    record Spec(Kind kind, Expr expression, @Nullable SortKey sortKey, Node.RawField field) {}

    final WordHashTable table;

    private final Spec spec;
    private final Function<SelectionVector, Vector> evaluator;
    private final PaddedByteBuffer sortKeys = new PaddedByteBuffer();
    private final KeyDictionary dictionary;
    private final long maxBytes;
    private final long[] key;

    /// The deferred records whose values are not in the table, in ascending order.
    private final int[] pendingRecords;

    private int pendingCount;
    private long keyTextBytes;

    LookupCache(Spec spec, ExpressionCompiler compiler, KeyDictionary dictionary, long maxBytes) {
        this.spec = spec;
        this.dictionary = dictionary;
        this.maxBytes = maxBytes;
        evaluator = switch (spec.kind()) {
            case FILTER -> compiler.compileCondition(spec.expression())::evaluate;
            case INTEGER -> compiler.compile(spec.expression())::evaluate;
            case GROUP_KEY -> compiler.compileGroupKey(spec.expression())::evaluate;
            case SORT_KEY -> compileSortKey(requireNonNull(spec.sortKey()), compiler);
        };
        key = new long[spec.field().wordCount()];
        table = new WordHashTable(key.length, key.length + 1);
        pendingRecords = new int[compiler.getCapacity()];
    }

    private static Function<SelectionVector, Vector> compileSortKey(SortKey key, ExpressionCompiler compiler) {
        List<SortKeyEncoder> encoders = SortKeyEncoder.of(compiler, List.of(key));
        RowEncoder out = new RowEncoder(compiler.getCapacity());
        return rows -> {
            out.reset(rows);
            SortKeyEncoder.encodeAll(encoders, rows, out);
            return out.encoded;
        };
    }

    /// Writes the sort key that `result` identifies at `offset`, and returns the end offset.
    int copySortKey(int result, byte[] target, int offset) {
        int length = result & MAX_SORT_KEY_BYTES;
        SwarBytes.copy(sortKeys.bytes, result / (MAX_SORT_KEY_BYTES + 1), target, offset, length);
        return offset + length;
    }

    boolean isFull() {
        return table.size() >= MAX_ENTRIES || 2 * table.getSizeInBytes() + keyTextBytes > maxBytes;
    }

    /// Schedules the value of `record` for [#populate], unless the cache is full. Returns whether it did.
    boolean addPending(int record) {
        if (isFull()) {
            return false;
        }
        pendingRecords[pendingCount++] = record;
        return true;
    }

    void discardPending() {
        pendingCount = 0;
    }

    /// Copies the results of the pending records among `rows`, which the vectorized path has processed.
    void populate(SelectionVector rows, RegularRecords records) {
        if (pendingCount == 0) {
            return;
        }
        int[] selected = new int[pendingCount];
        int count = 0;
        for (int i = 0, pending = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            while (pending < pendingCount - 1 && pendingRecords[pending] < records.getRecord(row)) {
                pending++;
            }
            if (pendingRecords[pending] == records.getRecord(row) && rows.batch.getRowError(row) == null) {
                selected[count++] = row;
            }
        }
        pendingCount = 0;
        if (count > 0) {
            Vector results = evaluator.apply(rows.select(selected, count));
            for (int i = 0; i < count; i++) {
                insertResult(records, results, selected[i]);
            }
        }
    }

    private void insertResult(RegularRecords records, Vector results, int row) {
        int start = records.getFieldStart(records.getRecord(row), spec.field().field());
        int length = records.getFieldEnd(records.getRecord(row), spec.field().field()) - start;
        for (int index = 0; index < key.length; index++) {
            key[index] = WordHashTable.loadKeyWord(records.getBytes(), start, length, index);
        }
        int oldEnd = table.entriesEnd;
        int entry = table.findOrInsert(key);
        if (entry == oldEnd) {
            table.entries[entry + key.length] = encodeResult(results, row);
        }
    }

    private long encodeResult(Vector results, int row) {
        if (results instanceof BytesVector text) {
            int length = Math.max(0, text.lengths[row]);
            keyTextBytes += length + BYTES_PER_KEY_TEXT;
            if (spec.kind() == Kind.GROUP_KEY) {
                return dictionary.add(SwarBytes.toPaddedArray(text.bytes, text.offsets[row], length));
            }
            if (length > MAX_SORT_KEY_BYTES) {
                return NOT_REPRESENTABLE;
            }
            sortKeys.add(text.bytes, text.offsets[row], length);
            return (sortKeys.size - length) * (MAX_SORT_KEY_BYTES + 1L) + length;
        }
        DecimalVector numbers = (DecimalVector) results;
        if (numbers.isNull(row)) {
            return spec.kind() == Kind.FILTER ? 0 : NOT_REPRESENTABLE;
        }
        long value = numbers.floorToLong(row);
        return numbers.isInteger(row) && Math.abs(value) >>> Node.NARROW_BITS == 0 ? value : NOT_REPRESENTABLE;
    }
}
