package dev.tally.vector;

import dev.tally.util.DontInline;

/// Operations that apply to a vector of any type.
public final class Vectors {
    private Vectors() {}

    /// Stores the elements of `source` at the first `count` of `ids` in `target`.
    @DontInline
    public static void gatherLongs(long[] source, int[] ids, int count, long[] target) {
        for (int row = 0; row < count; row++) {
            target[row] = source[ids[row]];
        }
    }

    @DontInline
    public static void gatherBytes(byte[] source, int[] ids, int count, byte[] target) {
        for (int row = 0; row < count; row++) {
            target[row] = source[ids[row]];
        }
    }

    /// Sets each selected row of `target` to the value of `source` at `sourceRows[row]`, or to null where that is
    /// negative. Text is not copied: `target` refers to the bytes of `source`.
    public static void gather(Vector source, int[] sourceRows, SelectionVector rows, Vector target) {
        if (source instanceof DecimalVector decimals) {
            gatherDecimals(decimals, sourceRows, rows, (DecimalVector) target);
        } else {
            gatherText((BytesVector) source, sourceRows, rows, (BytesVector) target);
        }
    }

    private static void gatherDecimals(
            DecimalVector source, int[] sourceRows, SelectionVector rows, DecimalVector target) {
        int signs = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            signs |= sourceRows[row];
            if (sourceRows[row] < 0) {
                target.setNull(row);
            } else {
                target.set(row, source, sourceRows[row]);
            }
        }
        target.declareCommonScale(
                signs < 0 ? DecimalVector.MIXED_SCALE : source.getCommonScale(), source.getMagnitudeBits());
    }

    private static void gatherText(BytesVector source, int[] sourceRows, SelectionVector rows, BytesVector target) {
        target.shareBytes(source).setSafeDelimiter(source.getSafeDelimiter());
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int sourceRow = sourceRows[row];
            if (sourceRow < 0) {
                setNull(target, row);
            } else {
                target.setSlice(row, source.offsets[sourceRow], source.lengths[sourceRow]);
                target.setLiteral(row, source.isLiteral(sourceRow));
            }
        }
    }

    /// Copies one value. Text is appended to the buffer of `target`.
    public static void copy(Vector source, int sourceRow, Vector target, int targetRow) {
        if (source instanceof DecimalVector decimals) {
            ((DecimalVector) target).set(targetRow, decimals, sourceRow);
        } else {
            ((BytesVector) target).set(targetRow, (BytesVector) source, sourceRow);
        }
    }

    /// Sets a null that no input field stands behind, so that JSON output has `null` and not an empty string.
    public static void setNull(Vector target, int row) {
        target.setNull(row);
        if (target instanceof BytesVector text) {
            text.setLiteral(row, true);
        }
    }
}
