package dev.tally.hadoop.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.exec.scan.FileSplit;
import dev.tally.hadoop.cluster.HadoopEnvironment;
import dev.tally.hadoop.protocol.MapperSplit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests split locality on many nodes, since the integration test cluster has only one.
class SplitPlannerTest {
    private static final long BLOCK_BYTES = 128 << 20;

    private final HadoopEnvironment environment = HadoopEnvironment.of(new Configuration(), false);
    private final SplitPlanner planner = new SplitPlanner(
            environment.configuration(), environment.remoteStorage(), environment.storageResolver(), 1 << 17);
    private final List<LocatedSplit> blocks = new ArrayList<>();

    SplitPlannerTest() {
        Random random = new Random(1);
        List<String> nodes = new ArrayList<>(
                IntStream.range(0, 10).mapToObj(node -> "node" + node).toList());
        for (long block = 0; block < 400; block++) {
            Collections.shuffle(nodes, random);
            blocks.add(new LocatedSplit(
                    new FileSplit(0, block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES),
                    BLOCK_BYTES,
                    List.copyOf(nodes.subList(0, 3))));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyBlockIsAssignedOnceToALocalNode(boolean ordered) {
        List<LocatedSplit> assigned = new ArrayList<>();
        for (MapperSplit split : planner.combineSplits(blocks, ordered)) {
            assertThat(split.hosts()).isNotEmpty();
            for (FileSplit fileSplit : split.fileSplits()) {
                List<LocatedSplit> splitBlocks =
                        blocks.subList((int) (fileSplit.from() / BLOCK_BYTES), (int) (fileSplit.to() / BLOCK_BYTES));
                assertThat(splitBlocks).allMatch(block -> block.hosts().containsAll(split.hosts()));
                assigned.addAll(splitBlocks);
            }
        }
        assertThat(assigned).containsExactlyInAnyOrderElementsOf(blocks);
        assertThat(assigned.equals(blocks)).as("in the input's order").isEqualTo(ordered);
    }

    @Test
    void mapperSplitCombinesSeveralBlocks() {
        assertThat(planner.combineSplits(blocks, false)).hasSizeBetween(50, 60);
    }
}
