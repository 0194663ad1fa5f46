package dev.tally.format.columnar;

import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.util.Arrays;

/// The converted entries of one dictionary, from which each batch gathers its values by id. The last entry is null.
public final class DictionaryGatherer {
    /// A consumer of a text vector's dictionary indexes a table by byte offset.
    private static final int MAX_INDEXED_TEXT_BYTES = 256 << 10;

    private final Vector entries;
    private final Vector out;

    /// The common scale of the entries that are not null, and a bound on their bit length.
    private int commonScale = DecimalVector.MIXED_SCALE;

    private int magnitudeBits;

    /// @param repeats whether the entries recur often enough for consumers to cache results by entry
    public DictionaryGatherer(Vector entries, int idCount, boolean repeats, int capacity) {
        this.entries = entries;
        if (entries instanceof BytesVector text) {
            BytesVector slices = new BytesVector(capacity).shareBytes(text);
            slices.size = text.size;
            slices.setDictionaryId(repeats && text.size <= MAX_INDEXED_TEXT_BYTES ? this : null);
            out = slices;
        } else {
            DecimalVector numbers = (DecimalVector) entries;
            numbers.detectCommonScale(idCount - 1);
            commonScale = numbers.getCommonScale();
            magnitudeBits = numbers.getMagnitudeBits();
            out = new DecimalVector(capacity);
        }
    }

    /// Returns the entries at the first `rows.count` of `ids`.
    ///
    /// @param rows every row of the batch
    public Vector gather(int[] ids, boolean hasNulls, SelectionVector rows) {
        if (entries instanceof BytesVector text && !text.mayHaveLiterals()) {
            gatherSlices(text, ids, rows.count, (BytesVector) out);
        } else if (entries instanceof DecimalVector numbers && commonScale >= 0) {
            DecimalVector target = (DecimalVector) out;
            Vectors.gatherLongs(numbers.unscaledValues, ids, rows.count, target.unscaledValues);
            target.declareCommonScale(commonScale, magnitudeBits);
            if (hasNulls) {
                Vectors.gatherBytes(numbers.scales, ids, rows.count, target.scales);
                target.declareNulls();
            } else {
                Arrays.fill(target.scales, 0, rows.count, (byte) commonScale);
            }

        } else {
            Vectors.gather(entries, ids, rows, out);
        }
        return out;
    }

    private static void gatherSlices(BytesVector source, int[] ids, int count, BytesVector target) {
        int[] sourceOffsets = source.offsets;
        int[] sourceLengths = source.lengths;
        int[] offsets = target.offsets;
        int[] lengths = target.lengths;
        for (int row = 0; row < count; row++) {
            int id = ids[row];
            offsets[row] = sourceOffsets[id];
            lengths[row] = sourceLengths[id];
        }
    }
}
