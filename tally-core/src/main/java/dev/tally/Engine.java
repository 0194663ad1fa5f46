package dev.tally;

import dev.tally.runtime.LocalEngine;
import java.util.List;

/// Runs jobs. An engine is thread-safe and retains no state between runs.
public interface Engine {
    /// Returns a multithreaded in-process engine with default settings.
    static Engine local() {
        return local(Settings.defaults());
    }

    /// Returns a multithreaded in-process engine with the given `settings`.
    static Engine local(Settings settings) {
        return new LocalEngine(settings);
    }

    /// Returns the scalar and aggregate functions that expressions may call.
    static List<FunctionHelp> functions() {
        return LocalEngine.listFunctions();
    }

    /// Runs `job` to completion. Interrupting the calling thread cancels it.
    ///
    /// @throws TallyException if the job fails; an [Output#path] is then unchanged
    Result run(Job job, Output output);

    /// Describes the detected format of each input and the plan of `job`, without running it.
    String explain(Job job, Output output);
}
