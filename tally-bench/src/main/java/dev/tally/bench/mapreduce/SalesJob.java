package dev.tally.bench.mapreduce;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/// Sums one month's sales by salesman, sorted by descending total.
final class SalesJob {
    private SalesJob() {}

    static void run(JobChain chain) throws Exception {
        chain.runAggregationJob(AmountMapper.class, LongWritable.class, JobChain.SumReducer.class);
        chain.runSortJob(TotalSortMapper.class);
    }

    static final class AmountMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
        private final Text salesman = new Text();
        private final LongWritable amount = new LongWritable();

        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String[] fields = line.toString().split("\t", -1);
            if (fields[1].startsWith("2015-05")) {
                salesman.set(fields[2]);
                amount.set(Money.parseCents(fields[4]));
                context.write(salesman, amount);
            }
        }
    }

    static final class TotalSortMapper extends SortMapper {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String[] fields = line.toString().split("\t", -1);
            long total = Long.parseLong(fields[1]);
            emit(context, -total, fields[0] + "\t" + Money.format(total));
        }
    }
}
