package dev.tally.filesystem;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.Serializable;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/// Identifies an input file as it was listed, so that its rows are never parsed with another file's size and header.
/// A file that has only been appended to still matches.
public final class FileVersion implements Serializable {
    private static final long serialVersionUID = 1;

    /// The prefix that distinguishes an append from a rewrite in place, or from a new file with a reused inode number.
    private static final int PREFIX_BYTES = 4096;

    private static final long UNKNOWN = -1;

    private final long fileId;
    private final long modificationTime;
    private final long size;

    /// Recorded by the first [#openStream], which reads the header.
    private volatile long prefixChecksum = UNKNOWN;

    public FileVersion(Storage.FileStatus entry) {
        fileId = entry.fileId();
        modificationTime = entry.modificationTime();
        size = entry.size();
    }

    /// Opens `file`, and verifies it now and at the end of the stream.
    public InputStream openStream(StoragePath file) throws IOException {
        InputStream stream = file.storage().openRegularFile(file.path());
        try {
            byte[] prefix = readPrefix(stream);
            if (prefixChecksum == UNKNOWN) {
                prefixChecksum = computeChecksum(prefix);
            }
            verifyOpened(file);
            return new SequenceInputStream(new ByteArrayInputStream(prefix), new FilterInputStream(stream) {
                @Override
                public int read(byte[] target, int offset, int length) throws IOException {
                    int count = in.read(target, offset, length);
                    if (count < 0 && size > PREFIX_BYTES) {
                        verifyRead(file);
                    }
                    return count;
                }
            });
        } catch (IOException | RuntimeException e) {
            IoErrors.closeQuietly(stream);
            throw e;
        }
    }

    /// Call after opening `file`: if the path still names this version, so does the descriptor.
    public void verifyOpened(StoragePath file) throws IOException {
        verifyEntry(file, file.getStatus());
    }

    /// Call after reading `file`. A local descriptor outlives a rename or delete, but Hadoop's streams reopen by path.
    public void verifyRead(StoragePath file) throws IOException {
        Storage.FileStatus current = file.getStatus();
        if (!file.isLocal() || (current != null && current.fileId() == fileId)) {
            verifyEntry(file, current);
        }
    }

    private void verifyEntry(StoragePath file, Storage.@Nullable FileStatus current) throws IOException {
        if (current == null || current.fileId() != fileId) {
            throw new IOException("it was replaced or deleted while it was being read; run the job again");
        }
        if (current.modificationTime() == modificationTime) {
            return;
        }
        if (current.size() < size) {
            throw MappedFile.createTruncationError();
        }
        try (InputStream stream = file.openInputStream()) {
            if (current.size() == size || computeChecksum(readPrefix(stream)) != prefixChecksum) {
                throw new IOException("it was modified while it was being read; run the job again");
            }
        }
    }

    private byte[] readPrefix(InputStream stream) throws IOException {
        return stream.readNBytes((int) Math.min(size, PREFIX_BYTES));
    }

    private static long computeChecksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return checksum.getValue();
    }
}
