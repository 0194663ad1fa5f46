package dev.tally.hadoop.cluster;

import dev.tally.filesystem.StagingDirectory;
import dev.tally.filesystem.StoragePath;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.YearMonth;
import java.util.HexFormat;
import java.util.List;

/// A content-addressed directory on the cluster for the files that tasks need. Each file is uploaded once, and
/// localized once per node, for all of a user's jobs.
///
/// Each month has its own generation of the cache. A run uses only the generation in which it starts, and marks that in
/// its staging directory, so an old generation without a mark can be deleted without a lock.
final class ArtifactCache {
    private static final String GENERATION_PREFIX = "cache-";

    private final StoragePath root;
    private final StagingDirectory staging;
    private final YearMonth month;

    interface ContentWriter {
        void writeTo(OutputStream out) throws IOException;
    }

    /// @param staging this run's directory in `root`
    ArtifactCache(StoragePath root, StagingDirectory staging, YearMonth month) throws IOException {
        this.root = root;
        this.staging = staging;
        this.month = month;
        staging.resolve(GENERATION_PREFIX + month).createOutputStream().close();
    }

    /// Uploads `content` unless it is cached, and returns its URI.
    ///
    /// @param fingerprint bytes that change whenever the content changes
    URI uploadIfAbsent(String name, byte[] fingerprint, ContentWriter content) throws IOException {
        StoragePath file = root.resolve(GENERATION_PREFIX + month).resolve(computeDigest(fingerprint) + "-" + name);
        if (file.getStatus() == null) {
            StoragePath temporaryPath = staging.resolve(file.getFileName());
            try (OutputStream out = temporaryPath.createOutputStream()) {
                content.writeTo(out);
            }
            root.storage().createDirectories(file.getParent().path());
            // Replacing a concurrent upload would change its modification time, which would fail the other run's job.

            if (file.getStatus() == null) {
                temporaryPath.moveTo(file);
            }
        }
        return ClusterSession.toHadoopPath(file).toUri();
    }

    /// Deletes the generations that no run uses. The previous one stays, for a client whose clock is behind.
    void deleteUnusedGenerations() {
        try {
            List<String> names = root.storage().listNames(root.path(), "");
            for (String name : names) {
                boolean isExpired = name.matches(GENERATION_PREFIX + "\\d{4}-\\d\\d")
                        && name.compareTo(GENERATION_PREFIX + month.minusMonths(1)) < 0;
                if (isExpired && !isMarked(name, names)) {
                    root.resolve(name).delete();
                }
            }
        } catch (IOException e) {
            // Another run is deleting it concurrently, or a later run will.
        }
    }

    private boolean isMarked(String generation, List<String> directoryNames) throws IOException {
        for (String name : directoryNames) {
            if (name.startsWith(".") && root.resolve(name).resolve(generation).getStatus() != null) {
                return true;
            }
        }
        return false;
    }

    private static String computeDigest(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
