package dev.tally.exec.join;

import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import java.io.Serializable;
import java.util.Arrays;

/// A few encoded join keys.
public final class KeySet implements Serializable {
    public static final KeySet EMPTY = new KeySet(new byte[0][]);

    private static final long serialVersionUID = 1;

    /// Padded arrays.
    private final byte[][] keys;

    KeySet(byte[][] keys) {
        this.keys = keys;
    }

    public boolean isEmpty() {
        return keys.length == 0;
    }

    /// Returns the keys that `other` does not have.
    public KeySet subtract(KeySet other) {
        return new KeySet(Arrays.stream(keys)
                .filter(key -> !other.contains(key, 0, SwarBytes.getUnpaddedLength(key)))
                .toArray(byte[][]::new));
    }

    boolean contains(BytesVector values, int row) {
        return contains(values.bytes, values.offsets[row], values.lengths[row]);
    }

    boolean contains(byte[] bytes, int start, int length) {
        for (byte[] key : keys) {
            if (SwarBytes.getUnpaddedLength(key) == length && SwarBytes.rangeEquals(key, 0, bytes, start, length)) {
                return true;
            }
        }
        return false;
    }
}
