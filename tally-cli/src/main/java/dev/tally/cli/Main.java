package dev.tally.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/// The process entry point: runs the command on the standard streams, and cancels it on a signal.
public final class Main {
    /// Long enough to kill a cluster job and delete its files.
    private static final int SHUTDOWN_TIMEOUT_SECONDS = 60;

    private Main() {}

    public static void main(String[] args) {
        // BigDecimal's static initializer takes 10 ms, so it runs on another thread. Classes that every job
        // initializes have no BigDecimal constants, which would wait for it.
        Thread.ofPlatform().daemon().start(() -> {
            var _ = BigDecimal.ONE;
        });
        runAndExit(args, new LaunchEnvironment() {});
    }

    static void runAndExit(String[] args, LaunchEnvironment environment) {
        StandardStreams streams = new StandardStreams();
        StandardIo io = new StandardIo(
                streams.openInput(),
                streams.openOutput(),
                new FileOutputStream(FileDescriptor.err),
                TerminalInfo.detect());
        CommandRunner command = new CommandRunner(io, environment);
        Thread mainThread = Thread.currentThread();
        CountDownLatch completed = new CountDownLatch(1);
        AtomicBoolean succeeded = new AtomicBoolean();
        // On SIGINT or SIGTERM the JVM runs this hook, then exits with 128 plus the signal number.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            boolean running = completed.getCount() > 0;
            if (running) {
                command.markCancelled();
                mainThread.interrupt();
                streams.close();
                awaitCompletion(completed);
            }
            // The signal came too late to cancel the commit, so the status must report the new output.
            if (succeeded.get() && (running || isSignalPending())) {
                Runtime.getRuntime().halt(CommandRunner.EXIT_SUCCESS);
            }
        }));
        int status;
        try {
            status = command.run(List.of(args));
            succeeded.set(status == CommandRunner.EXIT_SUCCESS);
        } finally {
            completed.countDown();
        }
        // System.exit spends 15 ms on a logger lookup, so it is called only for an error status or to stop
        // Hadoop's remaining threads.
        if (status != 0 || hasOtherUserThread()) {
            System.exit(status);
        }
    }

    private static boolean hasOtherUserThread() {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        int count = Thread.enumerate(threads);
        int userThreadCount = 0;
        for (int index = 0; index < count; index++) {
            userThreadCount += threads[index].isDaemon() ? 0 : 1;
        }
        return userThreadCount > 1 || count == threads.length;
    }

    /// The JVM handles each signal on a thread such as `SIGTERM handler`, which lives until the exit.
    private static boolean isSignalPending() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + 1];
        for (int index = root.enumerate(threads, false) - 1; index >= 0; index--) {
            if (threads[index].getName().startsWith("SIG")) {
                return true;
            }
        }
        return false;
    }

    private static void awaitCompletion(CountDownLatch completed) {
        try {
            var _ = completed.await(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
