package dev.tally.bench.mapreduce;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/// The shared driver of the hand-written jobs: an optional aggregation job, followed by a sort job.
public final class JobChain {
    static final String COUNTER_GROUP = "textbook";

    private final Configuration configuration;
    private final Path output;
    private final Map<String, Long> counters = new HashMap<>();
    private Path input;
    private long shuffledBytes;

    /// Intermediate totals are written next to `output`.
    public JobChain(Configuration configuration, Path input, Path output) {
        this.configuration = configuration;
        this.input = input;
        this.output = output;
    }

    public Map<String, Long> getCounters() {
        return counters;
    }

    public long getShuffledBytes() {
        return shuffledBytes;
    }

    /// Writes each key and its total as one line, as the input of the next job.
    <V> void runAggregationJob(
            Class<? extends Mapper<LongWritable, Text, Text, V>> mapper,
            Class<V> valueClass,
            Class<? extends Reducer<Text, V, Text, V>> reducer)
            throws Exception {
        Job job = Job.getInstance(configuration, mapper.getName());
        job.setMapperClass(mapper);
        job.setCombinerClass(reducer);
        job.setReducerClass(reducer);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(valueClass);
        runJob(job, output.suffix("-totals"));
    }

    /// Writes the mapper's lines in ascending key order, through one reducer.
    void runSortJob(Class<? extends SortMapper> mapper) throws Exception {
        runSortJob(mapper, _ -> {});
    }

    void runSortJob(Class<? extends SortMapper> mapper, Consumer<Job> configurer) throws Exception {
        Job job = Job.getInstance(configuration, mapper.getName());
        job.setMapperClass(mapper);
        job.setMapOutputKeyClass(LongWritable.class);
        job.setMapOutputValueClass(Text.class);
        job.setReducerClass(LineReducer.class);
        job.setNumReduceTasks(1);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(NullWritable.class);
        configurer.accept(job);
        runJob(job, output);
    }

    private void runJob(Job job, Path target) throws Exception {
        job.setJarByClass(JobChain.class);
        FileInputFormat.addInputPath(job, input);
        FileOutputFormat.setOutputPath(job, target);
        if (!job.waitForCompletion(false)) {
            throw new IOException(
                    job.getJobName() + " failed: " + job.getStatus().getFailureInfo());
        }
        Counters jobCounters = job.getCounters();
        shuffledBytes +=
                jobCounters.findCounter(TaskCounter.REDUCE_SHUFFLE_BYTES).getValue();
        jobCounters.getGroup(COUNTER_GROUP).forEach(counter -> counters.put(counter.getName(), counter.getValue()));
        input = target;
    }

    static final class LineReducer extends Reducer<LongWritable, Text, Text, NullWritable> {
        @Override
        protected void reduce(LongWritable key, Iterable<Text> lines, Context context)
                throws IOException, InterruptedException {
            for (Text line : lines) {
                context.write(line, NullWritable.get());
            }
        }
    }

    /// Sums counts or cents.
    static final class SumReducer extends LongSumReducer<Text> {}
}
