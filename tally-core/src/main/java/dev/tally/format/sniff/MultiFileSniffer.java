package dev.tally.format.sniff;

import dev.tally.TallyException;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.filesystem.IoErrors;
import dev.tally.format.io.FileSample;
import dev.tally.format.io.InputFile;
import dev.tally.format.io.TextConverter;
import dev.tally.format.text.FileFormat;
import dev.tally.memory.MemoryArbiter;
import dev.tally.memory.MemoryBudget;
import dev.tally.memory.MemoryPool;
import dev.tally.util.Identifiers;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Sniffs all files of a job in parallel. An input that can be read only once stays open until [#detachStream] or
/// [#close].
public final class MultiFileSniffer implements AutoCloseable {
    /// Sniffing holds a row in a buffer that grows, in a copy of it, and as strings.
    private static final int SAMPLE_COPIES = 7;

    private final MemoryBudget budget;
    private final MemoryPool pool;
    private final MemoryArbiter arbiter;
    private final List<InputFile> files;
    private final ReaderOptions options;
    private final RequiredColumns requiredColumns;
    private final Set<String> partitionKeys = new HashSet<>();
    private final Map<Integer, FileSample> openSamples = new ConcurrentHashMap<>();
    private final SniffResult[] results;

    public MultiFileSniffer(
            List<InputFile> files, ReaderOptions options, RequiredColumns requiredColumns, MemoryBudget budget) {
        this.budget = budget;
        // Sniffing ends before any stage starts, so it has the whole budget.
        pool = new MemoryPool(budget.memory());
        arbiter = new MemoryArbiter(pool, budget, false);
        this.files = new ArrayList<>();
        for (InputFile file : files) {
            this.files.add(PathPartitions.addReferenced(file, requiredColumns));
        }
        this.options = options;
        this.requiredColumns = requiredColumns;
        results = new SniffResult[files.size()];
        for (InputFile file : this.files) {
            for (String partitionKey : file.partitionValues().keySet()) {
                partitionKeys.add(Identifiers.canonicalize(partitionKey));
            }
        }
    }

    /// Returns one result per file, in input order.
    public List<SniffResult> sniffAll() {
        ConcurrentSkipListMap<Integer, TallyException> failures = new ConcurrentSkipListMap<>();
        WorkerGroup.forEach(
                1,
                Math.min(1, files.size()),
                () -> index -> sniffFile(
                        index, createSniffer(), options.readOptions.layout().header()));
        WorkerGroup.forEach(budget.threads(), Math.max(0, files.size() - 1), () -> {
            FileSniffer sniffer = createSniffer();
            return taskIndex -> {
                int index = taskIndex + 1;
                // The failure of the earliest file is reported, regardless of thread timing.
                if (failures.lowerKey(index) == null) {
                    try {
                        sniffFile(index, sniffer, options.readOptions.layout().header());
                    } catch (TallyException e) {
                        failures.put(index, e);
                    }
                }
            };
        });
        if (!failures.isEmpty()) {
            throw failures.firstEntry().getValue();
        }
        propagateHeaders();
        return List.of(results);
    }

    private FileSniffer createSniffer() {
        return new FileSniffer(options, requiredColumns, partitionKeys, pool);
    }

    private void sniffFile(int index, FileSniffer sniffer, @Nullable Boolean explicitHeader) {
        InputFile file = files.get(index);
        try (MemoryArbiter.Lease lease = arbiter.createLease()) {
            FileSample sample = openSamples.get(index);
            if (sample == null) {
                sample = FileSample.read(
                        file,
                        files.size(),
                        options.encoding,
                        options.readOptions.layout().skipLines(),
                        options.delimiter,
                        // An anonymous class loads faster than a lambda.
                        new Function<>() {
                            @Override
                            public @Nullable TextConverter apply(String prefix) {
                                return ConverterDetector.detectConverter(file, prefix, options);
                            }
                        });
                openSamples.put(index, sample);
            }
            while (sample.needsExtension()) {
                lease.reserve(2L * sample.getSize() * SAMPLE_COPIES);
                sample.extend();
                pool.admitRow(sample.measureLongestLeadingLine(), SAMPLE_COPIES, file.name());
            }
            results[index] = sniffer.sniff(file, sample, explicitHeader, index == 0 ? null : results[0]);
            if (file.size() >= 0) {
                openSamples.remove(index);
                IoErrors.closeQuietly(sample);
            }
        } catch (IOException e) {
            throw IoErrors.createReadError(file.name(), e);
        }
    }

    /// A first row inferred to be data is a header if it equals another file's header. A part file that contains
    /// only its header cannot be classified alone.
    private void propagateHeaders() {
        Set<String> headers = new HashSet<>();
        for (SniffResult result : results) {
            if (result.schema().format() instanceof FileFormat.Delimited delimited
                    && !delimited.header().isEmpty()) {
                headers.add(delimited.header());
            }
        }
        for (int index = 0; index < results.length; index++) {
            if (headers.contains(results[index].schema().inferredDataRow())) {
                sniffFile(index, createSniffer(), true);
            }
        }
    }

    /// Returns the rows of an input that cannot be reopened, or null for any other file. The caller closes the stream.
    public @Nullable InputStream detachStream(int index) {
        FileSample sample = openSamples.remove(index);
        return sample == null ? null : sample.openStreamAt(results[index].dataOffset());
    }

    /// Returns the warnings about inferred settings, deduplicated across files.
    public List<String> getWarnings() {
        Map<String, List<String>> fileNamesByWarning = new LinkedHashMap<>();
        Set<String> firstRows = new HashSet<>();
        int nonEmptyFileCount = 0;
        for (SniffResult result : results) {
            for (String warning : result.warnings()) {
                fileNamesByWarning
                        .computeIfAbsent(warning, _ -> new ArrayList<>())
                        .add(result.file().name());
            }
            if (!result.isEmpty()) {
                firstRows.add(result.schema().inferredDataRow());
                nonEmptyFileCount++;
            }
        }
        List<String> warnings = new ArrayList<>();
        for (Map.Entry<String, List<String>> warning : fileNamesByWarning.entrySet()) {
            int otherFileCount = warning.getValue().size() - 1;
            warnings.add(warning.getValue().getFirst() + (otherFileCount == 0 ? "" : " and " + otherFileCount + " more")
                    + ": " + warning.getKey());
        }
        if (nonEmptyFileCount > 1 && firstRows.size() == 1 && !firstRows.contains("")) {
            warnings.add("every file starts with "
                    + Identifiers.quote(firstRows.iterator().next())
                    + ", which is taken for data; if it is a header, use --header");
        }
        return warnings;
    }

    @Override
    public void close() {
        openSamples.values().forEach(IoErrors::closeQuietly);
    }
}
