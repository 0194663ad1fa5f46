package dev.tally.format.io;

import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StoragePath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// A file format that stores typed columns in row groups, and its schema in a footer.
public enum ColumnarKind {
    PARQUET("Parquet"),
    ORC("ORC");

    private static final int TAIL_BYTES = 5;

    private final String displayName;

    ColumnarKind(String displayName) {
        this.displayName = displayName;
    }

    public String getDisplayName() {
        return displayName;
    }

    /// Returns the format of the regular file that starts with `signature`, or null if it is neither. Text can start
    /// with the same letters, so the end of the file must match too.
    static @Nullable ColumnarKind detect(InputFile file, String signature) throws IOException {
        StoragePath path = file.path();
        if (path == null || file.size() < 2 * TAIL_BYTES) {
            return null;
        }
        byte[] tailBytes = new byte[TAIL_BYTES];
        try (Storage.RandomAccessInput input = path.storage().openRandomAccess(path.path(), 0)) {
            input.read(file.size() - TAIL_BYTES, tailBytes, 0, TAIL_BYTES);
        }
        String tail = new String(tailBytes, StandardCharsets.ISO_8859_1);
        if (signature.startsWith("ORC")) {
            return tail.startsWith("\003ORC") ? ORC : null;
        }
        // The byte before the magic number is the most significant of the footer's length.
        return tail.charAt(0) < '\t' && (tail.endsWith("PAR1") || tail.endsWith("PARE")) ? PARQUET : null;
    }
}
