package dev.tally.hadoop.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tally.exec.output.OutputWriter;
import dev.tally.filesystem.StoragePath;
import dev.tally.hadoop.protocol.BlockFile;
import java.util.concurrent.atomic.AtomicReference;

/// Spools a task's formatted rows to a [BlockFile], which the client replays to the job's output writer.
public final class SpooledOutputWriter implements OutputWriter {
    private static final int ROWS_BLOCK = 0;
    private static final int PARTITION_PATH_BLOCK = 1;

    private final BlockFile file;
    private String currentPartitionPath = "";

    SpooledOutputWriter(BlockFile file) {
        this.file = file;
    }

    public static void replay(StoragePath file, OutputWriter out) {
        AtomicReference<String> partitionPath = new AtomicReference<>("");
        BlockFile.readBlocks(file, (blockType, bytes, length) -> {
            if (blockType == PARTITION_PATH_BLOCK) {
                partitionPath.set(new String(bytes, 0, length, UTF_8));
            } else {
                out.write(requireNonNull(partitionPath.get()), bytes, 0, length);
            }
        });
    }

    @Override
    public void write(String partitionPath, byte[] bytes, int start, int end) {
        if (!partitionPath.equals(currentPartitionPath)) {
            currentPartitionPath = partitionPath;
            byte[] text = partitionPath.getBytes(UTF_8);
            file.accept(PARTITION_PATH_BLOCK, text, text.length);
        }
        file.writeBlock(ROWS_BLOCK, bytes, start, end - start);
    }

    @Override
    public void finish() {}
}
