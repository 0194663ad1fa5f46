package dev.tally.regex;

import dev.tally.regex.RegexProgram.Instruction;
import dev.tally.regex.RegexProgram.Operation;
import dev.tally.util.Utf8;
import java.util.Arrays;

/// Pike's NFA simulation: all threads advance one character at a time in priority order, with at most one thread for
/// each instruction. Not thread-safe.
///
/// A search may read far past its match: `a*b|a` reads all of `aaa...` for each `a`. So the threads that failed are
/// carried into the next search, where they displace any new thread that reaches the same state. Each further pass over
/// an offset adds a failed state, which keeps the time for all matches linear in the text.
@SuppressWarnings("ReferenceEquality")
final class PikeVm {
    /// The captures of a thread that is known to fail.
    private static final int[] FAILED = {};

    /// Threads in priority order. They share their arrays of captures, which are copied on write.
    private static final class ThreadList {
        final Instruction[] instructions;
        final int[][] captures;
        int size;

        ThreadList(int capacity) {
            instructions = new Instruction[capacity];
            captures = new int[capacity][];
        }

        void add(Instruction instruction, int[] threadCaptures) {
            instructions[size] = instruction;
            captures[size++] = threadCaptures;
        }

        /// Failed threads precede all others.
        boolean hasLiveThread() {
            return size > 0 && captures[size - 1] != FAILED;
        }
    }

    private final Instruction entryPoint;
    private final int[] matchCaptures;
    private final int[] emptyCaptures;

    /// By instruction index, the last value of `stepNumber` at which a thread reached it.
    private final long[] visitedSteps;

    private final ThreadList pendingBranches;

    /// The threads at `matchEnd` that had priority over the last match.
    private final ThreadList failedThreads;

    private ThreadList threads;
    private ThreadList previousThreads;
    private long stepNumber;
    private int matchEnd;
    private byte[] bytes = {};
    private int textStart;
    private int textEnd;

    /// @param program a program without runs
    /// @param captures receives the start and end offsets of each group of a match
    PikeVm(RegexProgram program, int[] captures) {
        int instructionCount = program.instructions.size();
        entryPoint = program.entryPoint;
        matchCaptures = captures;
        emptyCaptures = new int[captures.length];
        Arrays.fill(emptyCaptures, -1);
        visitedSteps = new long[instructionCount];
        pendingBranches = new ThreadList(instructionCount);
        failedThreads = new ThreadList(instructionCount);
        threads = new ThreadList(instructionCount);
        previousThreads = new ThreadList(instructionCount);
    }

    void reset(byte[] text, int start, int end) {
        bytes = text;
        textStart = start;
        textEnd = end;
        failedThreads.size = 0;
    }

    /// Finds the first match that starts at `from` or, unless `isAnchored`, later. `from` must not precede the end of
    /// the previous match.
    boolean find(int from, boolean isAnchored) {
        int offset = failedThreads.size > 0 ? matchEnd : from;
        int lastStart = isAnchored ? from : textEnd;
        beginStep();
        for (int i = 0; i < failedThreads.size; i++) {
            addThread(failedThreads.instructions[i], FAILED, offset);
        }
        boolean isFound = false;
        while (offset <= textEnd && (threads.hasLiveThread() || (!isFound && offset <= lastStart))) {
            if (!isFound && offset >= from && offset <= lastStart) {
                addThread(entryPoint, saveOffset(emptyCaptures, 0, offset), offset);
            }
            int length = offset == textEnd ? 1 : Math.min(textEnd - offset, Utf8.getSequenceLength(bytes[offset]));
            isFound |= advanceThreads(offset, length);
            offset += length;
        }
        return isFound;
    }

    private void beginStep() {
        ThreadList emptied = previousThreads;
        previousThreads = threads;
        threads = emptied;
        threads.size = 0;
        stepNumber++;
    }

    /// Advances the threads over the character of `length` bytes at `offset`, and returns whether one accepted.
    private boolean advanceThreads(int offset, int length) {
        int codePoint = offset == textEnd ? -1 : Utf8.decode(bytes, offset, length);
        beginStep();
        for (int i = 0; i < previousThreads.size; i++) {
            Instruction instruction = previousThreads.instructions[i];
            if (instruction.operation == Operation.ACCEPT) {
                recordMatch(i, offset);
                return true;
            }
            if (codePoint >= 0 && instruction.matchesCodePoint(codePoint)) {
                addThread(instruction.next, previousThreads.captures[i], offset + length);
            }
        }
        return false;
    }

    /// If a thread before `threadIndex` accepts later, its match replaces this one. Otherwise they have all failed.
    private void recordMatch(int threadIndex, int end) {
        System.arraycopy(previousThreads.captures[threadIndex], 0, matchCaptures, 0, matchCaptures.length);
        matchCaptures[1] = end;
        matchEnd = end;
        System.arraycopy(previousThreads.instructions, 0, failedThreads.instructions, 0, threadIndex);
        failedThreads.size = threadIndex;
    }

    /// Adds the epsilon closure of `first` to `threads`, in priority order.
    private void addThread(Instruction first, int[] firstCaptures, int offset) {
        pendingBranches.add(first, firstCaptures);
        while (pendingBranches.size > 0) {
            Instruction instruction = pendingBranches.instructions[--pendingBranches.size];
            int[] captures = pendingBranches.captures[pendingBranches.size];
            for (; visitedSteps[instruction.index] != stepNumber; instruction = instruction.next) {
                visitedSteps[instruction.index] = stepNumber;
                if (instruction.operation == Operation.BRANCH) {
                    pendingBranches.add(instruction.alternative, captures);
                } else if (instruction.operation == Operation.SAVE) {
                    captures = saveOffset(captures, instruction.slot, offset);
                } else if (instruction.operation != Operation.ASSERT) {
                    threads.add(instruction, captures);
                    break;
                } else if (!instruction.anchor.isAt(bytes, textStart, textEnd, offset)) {
                    break;
                }
            }
        }
    }

    private static int[] saveOffset(int[] captures, int slot, int offset) {
        if (captures == FAILED) {
            return FAILED;
        }
        int[] copy = captures.clone();
        copy[slot] = offset;
        return copy;
    }
}
