package dev.tally.hadoop.task;

import dev.tally.filesystem.StorageResolver;
import dev.tally.hadoop.filesystem.HadoopUser;
import dev.tally.hadoop.protocol.JavaSerialization;
import dev.tally.hadoop.protocol.JobControlDirectory;
import dev.tally.hadoop.protocol.MapperSplit;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/// Supplies the splits that the client computed. A mapper reads its split itself, so the record reader returns no
/// records and only reports progress.
public final class PrecomputedInputFormat extends InputFormat<NullWritable, NullWritable> {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
        StorageResolver storageResolver =
                TaskAttempt.createStorageResolver(job.getConfiguration(), HadoopUser.getCurrent());
        return JobControlDirectory.of(job.getConfiguration(), storageResolver).readSplits().stream()
                .<InputSplit>map(WritableSplit::new)
                .toList();
    }

    @Override
    public RecordReader<NullWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
        return new ProgressRecordReader((WritableSplit) split);
    }

    /// Adapts a [MapperSplit] to Hadoop's `InputSplit`.
    public static final class WritableSplit extends InputSplit implements Writable {
        private MapperSplit split;
        volatile float progress;

        public WritableSplit() {
            this(new MapperSplit(0, List.of(), 0, List.of(), false));
        }

        private WritableSplit(MapperSplit split) {
            this.split = split;
        }

        MapperSplit getSplit() {
            return split;
        }

        @Override
        public long getLength() {
            return split.estimatedBytes();
        }

        @Override
        public String[] getLocations() {
            return split.hosts().toArray(new String[0]);
        }

        @Override
        public void write(DataOutput out) throws IOException {
            WritableUtils.writeCompressedByteArray(out, JavaSerialization.serialize(split));
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            split = JavaSerialization.deserialize(MapperSplit.class, WritableUtils.readCompressedByteArray(in));
        }
    }

    private static final class ProgressRecordReader extends RecordReader<NullWritable, NullWritable> {
        private final WritableSplit inputSplit;

        ProgressRecordReader(WritableSplit inputSplit) {
            this.inputSplit = inputSplit;
        }

        @Override
        public void initialize(InputSplit split, TaskAttemptContext task) {}

        @Override
        public boolean nextKeyValue() {
            return false;
        }

        @Override
        public NullWritable getCurrentKey() {
            return NullWritable.get();
        }

        @Override
        public NullWritable getCurrentValue() {
            return NullWritable.get();
        }

        @Override
        public float getProgress() {
            return inputSplit.progress;
        }

        @Override
        public void close() {}
    }
}
