package dev.tally.util;

import com.ibm.icu.lang.UCharacter;
import java.text.Normalizer;
import java.util.Arrays;

/// Sorts long runs of combining marks ahead of normalization or collation, whose insertion sort is quadratic in a run.
public final class CombiningMarks {
    /// Shorter runs are left to the normalizer.
    static final int MIN_RUN_LENGTH = 256;

    private CombiningMarks() {}

    /// Returns a canonically equivalent text in which every long run is in canonical order.
    public static String sortLongRuns(String text) {
        int runLength = 0;
        for (int index = 0; index < text.length() && runLength < MIN_RUN_LENGTH; ) {
            int codePoint = text.codePointAt(index);
            int type = Character.getType(codePoint);
            boolean isMark = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
            runLength = isMark ? runLength + 1 : 0;
            index += Character.charCount(codePoint);
        }
        return runLength < MIN_RUN_LENGTH ? text : decompose(text);
    }

    private static String decompose(String text) {
        StringBuilder decomposed = new StringBuilder();
        text.codePoints()
                .forEach(codePoint ->
                        decomposed.append(Normalizer.normalize(Character.toString(codePoint), Normalizer.Form.NFD)));
        int[] codePoints = decomposed.codePoints().toArray();
        for (int start = 0, end = 0; end <= codePoints.length; end++) {
            if (end == codePoints.length || getCombiningClass(codePoints[end]) == 0) {
                sortRun(codePoints, start, end);
                start = end + 1;
            }
        }
        return new String(codePoints, 0, codePoints.length);
    }

    /// A stable sort by combining class. Each key packs the class, the index and the 21-bit code point.
    private static void sortRun(int[] codePoints, int from, int to) {
        long[] keys = new long[to - from];
        Arrays.setAll(
                keys,
                i -> (long) getCombiningClass(codePoints[from + i]) << 52 | (long) i << 21 | codePoints[from + i]);
        Arrays.sort(keys);
        for (int i = 0; i < keys.length; i++) {
            codePoints[from + i] = (int) keys[i] & 0x1FFFFF;
        }
    }

    /// ICU may know marks that the JDK's normalizer does not.
    private static int getCombiningClass(int codePoint) {
        return Character.isDefined(codePoint) ? UCharacter.getCombiningClass(codePoint) : 0;
    }
}
