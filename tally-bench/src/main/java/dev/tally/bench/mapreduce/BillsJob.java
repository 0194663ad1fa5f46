package dev.tally.bench.mapreduce;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/// Sums four fees and their total by phone number, sorted by ascending total.
final class BillsJob {
    private BillsJob() {}

    static void run(JobChain chain) throws Exception {
        chain.runAggregationJob(PhoneMapper.class, Fees.class, SumReducer.class);
        chain.runSortJob(TotalSortMapper.class);
    }

    static final class Fees implements Writable {
        private final long[] cents = new long[4];

        @Override
        public void write(DataOutput out) throws IOException {
            for (long fee : cents) {
                out.writeLong(fee);
            }
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            for (int fee = 0; fee < cents.length; fee++) {
                cents[fee] = in.readLong();
            }
        }

        @Override
        public String toString() {
            var line = new StringBuilder();
            long total = 0;
            for (long fee : cents) {
                line.append(Money.format(fee)).append('\t');
                total += fee;
            }
            return line.append(Money.format(total)).toString();
        }
    }

    static final class PhoneMapper extends Mapper<LongWritable, Text, Text, Fees> {
        private final Text phone = new Text();
        private final Fees fees = new Fees();

        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String[] fields = line.toString().split("\t", -1);
            phone.set(fields[0]);
            Arrays.setAll(fees.cents, fee -> Money.parseCents(fields[fee + 1]));
            context.write(phone, fees);
        }
    }

    static final class SumReducer extends Reducer<Text, Fees, Text, Fees> {
        @Override
        protected void reduce(Text phone, Iterable<Fees> bills, Reducer<Text, Fees, Text, Fees>.Context context)
                throws IOException, InterruptedException {
            var sums = new Fees();
            for (Fees bill : bills) {
                Arrays.setAll(sums.cents, fee -> sums.cents[fee] + bill.cents[fee]);
            }
            context.write(phone, sums);
        }
    }

    static final class TotalSortMapper extends SortMapper {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String bill = line.toString();
            emit(context, Money.parseCents(bill.split("\t", -1)[5]), bill);
        }
    }
}
