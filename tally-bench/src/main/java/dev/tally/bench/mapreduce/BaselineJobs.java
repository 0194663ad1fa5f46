package dev.tally.bench.mapreduce;

import java.util.Map;
import java.util.Objects;

/// Looks up and runs the hand-written MapReduce implementation of a job.
public final class BaselineJobs {
    private interface Program {
        void run(JobChain chain) throws Exception;
    }

    private static final Map<String, Program> PROGRAMS = Map.of(
            "sales",
            SalesJob::run,
            "pairs",
            PairsJob::run,
            "words",
            WordsJob::run,
            "bills",
            BillsJob::run,
            "scores",
            ScoresJob::run);

    private BaselineJobs() {}

    public static boolean hasJob(String job) {
        return PROGRAMS.containsKey(job);
    }

    public static void run(String job, JobChain chain) throws Exception {
        Objects.requireNonNull(PROGRAMS.get(job)).run(chain);
    }
}
