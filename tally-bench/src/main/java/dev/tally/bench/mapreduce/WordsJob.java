package dev.tally.bench.mapreduce;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;

/// Counts words, sorted by descending count, in two part files.
final class WordsJob {
    private WordsJob() {}

    static void run(JobChain chain) throws Exception {
        chain.runAggregationJob(TokenMapper.class, LongWritable.class, JobChain.SumReducer.class);
        chain.runSortJob(CountSortMapper.class, job -> {
            job.setPartitionerClass(SubstringPartitioner.class);
            job.setNumReduceTasks(2);
        });
    }

    static final class TokenMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
        private final Text word = new Text();
        private final LongWritable one = new LongWritable(1);

        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            for (String token : line.toString().split(" ", -1)) {
                word.set(token);
                context.write(word, one);
            }
        }
    }

    static final class CountSortMapper extends SortMapper {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String countLine = line.toString();
            emit(context, -Long.parseLong(countLine.split("\t", -1)[1]), countLine);
        }
    }

    static final class SubstringPartitioner extends Partitioner<LongWritable, Text> {
        @Override
        public int getPartition(LongWritable sortKey, Text line, int partitionCount) {
            return line.toString().contains("jxch") ? 0 : 1;
        }
    }
}
