package dev.tally.bench.runner;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// Operations that accept either a file or a directory.
public final class FileTrees {
    private FileTrees() {}

    /// Returns `path` if it is a file; otherwise its files sorted by name, excluding markers such as `_SUCCESS`.
    public static List<Path> listDataFiles(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> !file.getFileName().toString().matches("[_.].*"))
                    .sorted()
                    .toList();
        }
    }

    public static void deleteRecursively(Path path) throws IOException {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
