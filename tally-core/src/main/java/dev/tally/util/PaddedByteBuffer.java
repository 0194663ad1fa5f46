package dev.tally.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/// A growable padded byte array. Hot loops call [#ensureCapacity] and then write to the fields directly.
public class PaddedByteBuffer {
    public byte[] bytes = new byte[2 * SwarBytes.PADDING];
    public int size;

    /// Ensures capacity for `additionalBytes` after `size`, and returns the backing array.
    public final byte[] ensureCapacity(int additionalBytes) {
        if (additionalBytes > bytes.length - SwarBytes.PADDING - size) {
            grow(additionalBytes);
        }
        return bytes;
    }

    private void grow(int additionalBytes) {
        long minCapacity = (long) size + additionalBytes + SwarBytes.PADDING;
        long preferredCapacity = Math.min(Math.max(minCapacity, bytes.length * 3L / 2), Integer.MAX_VALUE - 8);
        bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(minCapacity, preferredCapacity)));
    }

    public final void add(int value) {
        ensureCapacity(1)[size++] = (byte) value;
    }

    public final void add(byte[] source, int start, int length) {
        System.arraycopy(source, start, ensureCapacity(length), size, length);
        size += length;
    }

    public final void add(byte[] source) {
        add(source, 0, source.length);
    }

    public final void add(String text) {
        add(text.getBytes(UTF_8));
    }
}
