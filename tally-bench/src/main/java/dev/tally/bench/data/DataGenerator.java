package dev.tally.bench.data;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/// Generates data sets in `directory`, and caches each by seed and row count.
public record DataGenerator(Path directory, long seed) {
    /// Returns the file or directory of the data set, generating it if it is absent.
    public Path generate(DataSet data, long rowCount) throws IOException {
        String name = data.fileName().substring(0, data.fileName().indexOf('.'));
        String extension = data.fileName().substring(name.length());
        Path target = directory.resolve(
                "%s-%d-seed%d%s".formatted(name, rowCount, seed, data.fileCount() == 1 ? extension : ""));
        if (Files.exists(target)) {
            return target;
        }
        // Written to a temporary directory, so that an interrupted run leaves no partial data set under the final name.
        Path temporaryDirectory = Files.createTempDirectory(Files.createDirectories(directory), ".partial");
        Path file = temporaryDirectory;
        for (int fileIndex = 0; fileIndex < data.fileCount(); fileIndex++) {
            file = temporaryDirectory.resolve("%s-%05d%s".formatted(name, fileIndex, extension));
            writeFile(
                    data,
                    file,
                    rowCount * fileIndex / data.fileCount(),
                    rowCount * (fileIndex + 1) / data.fileCount(),
                    rowCount);
        }
        if (data.format().isBinary()) {
            Path csv = Files.move(file, temporaryDirectory.resolve("rows.csv"));
            BinaryFormatConverter.convert(data, csv, file);
            Files.delete(csv);
        }
        Files.move(data.fileCount() == 1 ? file : temporaryDirectory, target, StandardCopyOption.ATOMIC_MOVE);
        Files.deleteIfExists(temporaryDirectory);
        return target;
    }

    private void writeFile(DataSet data, Path file, long firstRowIndex, long endRowIndex, long totalRowCount)
            throws IOException {
        try (OutputStream fileStream = Files.newOutputStream(file);
                OutputStream out =
                        data.fileName().endsWith(".gz") ? new GZIPOutputStream(fileStream, 1 << 16) : fileStream) {
            if (data.format().header) {
                String names = String.join(
                        String.valueOf(data.format().delimiter),
                        data.getColumnTypes().keySet());
                out.write((names + data.getLineTerminator()).getBytes(data.getCharset()));
            }
            Iterator<byte[]> blocks = Stream.iterate(
                            firstRowIndex, start -> start < endRowIndex, start -> start + RowBlockWriter.ROWS_PER_BLOCK)
                    .gather(Gatherers.mapConcurrent(2 * Runtime.getRuntime().availableProcessors(), start -> {
                        var block = new RowBlockWriter(
                                data,
                                seed,
                                start,
                                Math.min(endRowIndex, start + RowBlockWriter.ROWS_PER_BLOCK),
                                totalRowCount);
                        data.writer().accept(block);
                        return block.toBytes();
                    }))
                    .iterator();
            while (blocks.hasNext()) {
                out.write(blocks.next());
            }
        }
    }
}
