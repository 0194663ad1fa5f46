package dev.tally.bench.mapreduce;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/// Emits each line with a numeric sort key, which is negated for descending order.
abstract class SortMapper extends Mapper<LongWritable, Text, LongWritable, Text> {
    private final LongWritable key = new LongWritable();
    private final Text value = new Text();

    final void emit(Context context, long sortKey, String line) throws IOException, InterruptedException {
        key.set(sortKey);
        value.set(line);
        context.write(key, value);
    }
}
