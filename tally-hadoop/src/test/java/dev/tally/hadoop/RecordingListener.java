package dev.tally.hadoop;

import dev.tally.Listener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/// Records the status messages and phases of a run.
final class RecordingListener implements Listener {
    final List<String> messages = new CopyOnWriteArrayList<>();
    final Set<String> phases = ConcurrentHashMap.newKeySet();

    @Override
    public void progress(String phase, long done, long total) {
        phases.add(phase);
    }

    @Override
    public void status(String message) {
        messages.add(message);
    }

    /// Returns the size of the shuffle of each finished MapReduce job.
    List<Long> getShuffledBytes() {
        return messages.stream()
                .filter(line -> line.contains(", and shuffled "))
                .map(line -> Long.parseLong(line.replaceAll(".*, and shuffled |\\D", "")))
                .toList();
    }

    /// Returns the task counts of each finished MapReduce job, such as `3 mappers and 1 reducer`.
    List<String> getJobSummaries() {
        return messages.stream()
                .filter(line -> line.matches(".* ran .*, and shuffled [\\d,]+ bytes.*"))
                .map(line -> line.replaceAll(".* ran |, and shuffled .*", ""))
                .toList();
    }
}
