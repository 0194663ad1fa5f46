package dev.tally.bench.mapreduce;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/// Sorts pairs by descending sum.
final class PairsJob {
    private PairsJob() {}

    static void run(JobChain chain) throws Exception {
        chain.runSortJob(SumSortMapper.class);
    }

    static final class SumSortMapper extends SortMapper {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String pair = line.toString();
            String[] fields = pair.split("\t", -1);
            emit(context, -(Long.parseLong(fields[0]) + Long.parseLong(fields[1])), pair);
        }
    }
}
