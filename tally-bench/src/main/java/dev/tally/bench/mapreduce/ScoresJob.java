package dev.tally.bench.mapreduce;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/// Sorts students by total score and then by Chinese score, and counts passes and failures.
final class ScoresJob {
    private static final List<String> PASS_COUNTERS = List.of("语文及格", "数学及格", "英语及格");
    private static final List<String> FAIL_COUNTERS = List.of("语文不及格", "数学不及格", "英语不及格");

    private ScoresJob() {}

    static void run(JobChain chain) throws Exception {
        chain.runSortJob(TotalSortMapper.class);
    }

    static final class TotalSortMapper extends SortMapper {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            String[] fields = line.toString().split(",", -1);
            long total = 0;
            for (int subject = 0; subject < PASS_COUNTERS.size(); subject++) {
                int score = Integer.parseInt(fields[subject + 1]);
                total += score;
                context.getCounter(JobChain.COUNTER_GROUP, (score >= 60 ? PASS_COUNTERS : FAIL_COUNTERS).get(subject))
                        .increment(1);
            }
            long totalThenChinese = (total << Integer.SIZE) + Integer.parseInt(fields[1]);
            emit(context, -totalThenChinese, String.join("\t", fields) + "\t" + total);
        }
    }
}
