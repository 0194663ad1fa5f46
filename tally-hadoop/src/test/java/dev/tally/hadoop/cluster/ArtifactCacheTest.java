package dev.tally.hadoop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.filesystem.StagingDirectory;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.YearMonth;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactCacheTest {
    private static final YearMonth MONTH = YearMonth.of(2026, 12);

    @TempDir
    Path directory;

    @Test
    void deletesGenerationOnlyWhenItIsOldAndNoRunUsesIt() throws IOException {
        StoragePath root = StorageResolver.resolveLocal(directory.toString()).toCanonicalPath();
        Path file;
        try (StagingDirectory longRun = new StagingDirectory(root)) {
            file = Path.of(
                    new ArtifactCache(root, longRun, MONTH).uploadIfAbsent("a.jar", new byte[1], out -> out.write(1)));
            pruneCache(root, MONTH.plusMonths(5));
            assertThat(file).exists();
        }
        pruneCache(root, MONTH.plusMonths(1));
        assertThat(file).exists();
        pruneCache(root, MONTH.plusMonths(2));
        assertThat(directory).isEmptyDirectory();
    }

    private static void pruneCache(StoragePath root, YearMonth month) throws IOException {
        try (StagingDirectory staging = new StagingDirectory(root)) {
            new ArtifactCache(root, staging, month).deleteUnusedGenerations();
        }
    }
}
