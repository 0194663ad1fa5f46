package dev.tally.format.columnar;

import dev.tally.DataException;
import dev.tally.TallyException;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.Storage;
import dev.tally.format.io.ColumnarKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/// The bytes of a columnar file.
///
/// @param name as messages show it
public record ColumnarInput(String name, ColumnarKind kind, Storage.RandomAccessInput file, long size) {
    /// Reads exactly `length` bytes. A failure of the storage is unchecked, so that it differs from a library's report
    /// of a corrupt file.
    public void read(long offset, byte[] target, int targetOffset, int length) throws IOException {
        checkRange(offset, length);
        try {
            file.read(offset, target, targetOffset, length);
        } catch (IOException e) {
            throw IoErrors.createReadError(name, e);
        }
    }

    /// Returns `length` bytes. A range that would take much of the heap is mapped if possible. Others are copied,
    /// because truncating a mapped file crashes a native decompressor.
    public ByteBuffer readRange(long offset, int length) throws IOException {
        checkRange(offset, length);
        ByteBuffer mapped = length > getMaxCopiedBytes() ? file.map(offset, length) : null;
        if (mapped != null) {
            return mapped;
        }
        byte[] bytes = new byte[length];
        read(offset, bytes, 0, length);
        return ByteBuffer.wrap(bytes);
    }

    /// Returns the length above which [#readRange] maps a local file.
    public static long getMaxCopiedBytes() {
        return Runtime.getRuntime().maxMemory() / 32;
    }

    /// Fails unless the file contains the range.
    public void checkRange(long offset, int length) throws IOException {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new IOException(
                    "its metadata refers to " + length + " bytes at offset " + offset + ", and it has " + size);
        }
    }

    /// Returns the error for a valid file that cannot be read.
    ///
    /// @param feature completes "NAME ...", as in "is encrypted"
    public DataException createUnsupportedError(String feature) {
        return new DataException(
                name + " " + feature + ", which is not supported",
                "Rewrite it as a plain " + kind.getDisplayName() + " file with the tool that created it.");
    }

    /// Converts any exception from a format's library to an error with a one-line message.
    public TallyException translateError(Throwable error) {
        WorkerGroup.checkCancelled();
        String message = error.getClass().getSimpleName();
        boolean isUnsupported = false;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof TallyException translated) {
                return translated;
            }
            if (cause instanceof OutOfMemoryError outOfMemory) {
                throw outOfMemory;
            }
            if (cause instanceof LinkageError missingClass) {
                throw missingClass;
            }
            isUnsupported |= cause instanceof UnsupportedOperationException;
            message = Objects.requireNonNullElse(cause.getMessage(), message);
        }
        return new DataException(
                name + (isUnsupported ? " is an unsupported " : " is a corrupt ") + kind.getDisplayName() + " file: "
                        + message.lines().findFirst().orElse("").replaceAll("\\p{Cc}", "?"),
                isUnsupported ? "" : "Copy or write the file again.");
    }
}
