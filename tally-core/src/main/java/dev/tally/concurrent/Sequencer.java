package dev.tally.concurrent;

import dev.tally.CancelledException;

/// Runs actions from several threads one at a time, in sequence number order starting at 0.
public final class Sequencer {
    /// The wait usually lasts microseconds, which is less than the cost of blocking.
    private static final int MAX_SPINS = 2000;

    private volatile long nextSequenceNumber;

    /// Runs `action` after the actions of all lower sequence numbers have completed.
    public void runInOrder(long sequenceNumber, Runnable action) {
        for (int spin = 0; spin < MAX_SPINS && nextSequenceNumber != sequenceNumber; spin++) {
            Thread.onSpinWait();
        }
        if (nextSequenceNumber != sequenceNumber) {
            awaitSequenceNumber(sequenceNumber);
        }
        action.run();
        synchronized (this) {
            nextSequenceNumber = sequenceNumber + 1;
            notifyAll();
        }
    }

    private synchronized void awaitSequenceNumber(long sequenceNumber) {
        try {
            while (nextSequenceNumber != sequenceNumber) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }
}
