package dev.tally.codegen;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Numbers the texts of computed group keys. Threads share it, so that their equal keys have equal words.
final class KeyDictionary {
    private final Map<ByteBuffer, Integer> indexes = new HashMap<>();
    private final List<byte[]> texts = new ArrayList<>();

    /// Returns the index of the padded array `text`, which is added if it is new.
    synchronized int add(byte[] text) {
        Integer index = indexes.putIfAbsent(ByteBuffer.wrap(text), texts.size());
        if (index != null) {
            return index;
        }
        texts.add(text);
        return texts.size() - 1;
    }

    /// Returns a copy of the padded arrays, by index.
    synchronized List<byte[]> listTexts() {
        return new ArrayList<>(texts);
    }
}
