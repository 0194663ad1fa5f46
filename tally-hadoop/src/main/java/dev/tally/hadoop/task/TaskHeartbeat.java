package dev.tally.hadoop.task;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;

/// Reports progress while a task's threads use the processor, because a sort or a join can run for longer than
/// `mapreduce.task.timeout` without reading or writing. A task whose threads are all blocked still times out.
final class TaskHeartbeat implements AutoCloseable {
    private static final String WORKER_NAME_PREFIX = "tally-";

    private final Thread taskThread = Thread.currentThread();
    private final Thread heartbeatThread;

    /// Starts to observe the calling thread and the workers in its thread group.
    TaskHeartbeat(Duration interval, Runnable reportProgress) {
        heartbeatThread = Thread.ofPlatform().name("task-heartbeat").daemon().start(() -> {
            try {
                for (long previousNanos = 0; ; ) {
                    Thread.sleep(interval);
                    long nanos = sumProcessorNanos();
                    if (nanos != previousNanos) {
                        reportProgress.run();
                    }
                    previousNanos = nanos;
                }
            } catch (InterruptedException e) {
                // The task has ended.
            }
        });
    }

    private long sumProcessorNanos() {
        ThreadMXBean threadBean = ManagementFactory.getThreadMXBean();
        Thread[] threads = new Thread[2 * Thread.activeCount()];
        return Arrays.stream(threads, 0, Thread.enumerate(threads))
                .filter(thread -> thread.equals(taskThread) || thread.getName().startsWith(WORKER_NAME_PREFIX))
                .mapToLong(thread -> threadBean.getThreadCpuTime(thread.threadId()))
                .sum();
    }

    @Override
    public void close() {
        heartbeatThread.interrupt();
    }
}
