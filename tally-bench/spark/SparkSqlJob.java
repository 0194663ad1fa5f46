import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/// The Spark driver of the benchmark. Its arguments are the output directory, the query, the query of the counters or
/// an empty string, and the statements that define views. It reports counters and shuffled bytes on standard error.
public final class SparkSqlJob {
    private SparkSqlJob() {}

    public static void main(String[] args) throws IOException {
        AtomicLong shuffledBytes = new AtomicLong();
        try (SparkSession spark = SparkSession.builder().appName("tally-bench").getOrCreate()) {
            spark.sparkContext().addSparkListener(new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd task) {
                    if (task.taskMetrics() != null) {
                        shuffledBytes.addAndGet(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
                    }
                }
            });
            List.of(args).subList(3, args.length).forEach(spark::sql);
            spark.sql(args[1]).write().option("sep", "\t").csv(args[0]);
            if (!args[2].isEmpty()) {
                Row counters = spark.sql(args[2]).first();
                for (String name : counters.schema().fieldNames()) {
                    System.err.println("counter " + name + " " + counters.getAs(name));
                }
            }
        }
        System.err.println("shuffled " + shuffledBytes + " bytes");
    }
}
