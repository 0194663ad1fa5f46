package dev.tally.hadoop.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/// Decides whether a small job's tasks run in its application master's JVM. Hadoop compares only the sizes of the
/// containers, although the tasks then lose their own heap size, JVM options and environment.
public final class UberMode {
    /// A job of up to this size finishes in the application master's container sooner than other containers can start.
    private static final long MAX_INPUT_BYTES = 2L << 30;

    private static final long MIN_BYTES_FOR_TWO_CORES = 64 << 20;
    private static final int DEFAULT_MAX_MAPPERS = 9;

    /// The heap must be this many times the sort buffer, which shares the old generation with the application master.
    private static final int MIN_HEAP_TO_SORT_BUFFER_RATIO = 3;

    private final boolean isAllowed;

    /// @param job the configuration as the user gave it, whose application master may be given the tasks' heap size
    UberMode(JobConf job) {
        isAllowed = !ConfigurationDefaults.isOverridden(job, MRJobConfig.JOB_UBERTASK_ENABLE)
                && hasTaskSettings(job, MRJobConfig.MR_AM_COMMAND_OPTS, " ", "java.opts")
                && hasTaskSettings(job, MRJobConfig.MR_AM_ENV, ",", "env")
                && provideTaskHeap(job);
    }

    /// Returns whether `masterProperty` contains each item, except a heap size, that this job sets for its tasks.
    private static boolean hasTaskSettings(JobConf job, String masterProperty, String separator, String suffix) {
        List<String> masterItems = List.of(job.get(masterProperty, "").split(separator));
        return Stream.of("mapreduce.map.", "mapreduce.reduce.", "mapred.child.")
                .map(prefix -> prefix + suffix)
                .filter(property -> ConfigurationDefaults.isSetForJob(job, property))
                .flatMap(property -> Arrays.stream(job.get(property).split(separator)))
                .allMatch(item -> item.isEmpty() || item.startsWith("-Xmx") || masterItems.contains(item));
    }

    /// Returns whether the application master has the memory of a task, and raises its default heap size if necessary.
    private static boolean provideTaskHeap(JobConf job) {
        int masterMegabytes = job.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB);
        int taskHeapMegabytes = 0;
        for (TaskType type : List.of(TaskType.MAP, TaskType.REDUCE)) {
            if (job.getMemoryRequired(type) > masterMegabytes) {
                return false;
            }
            taskHeapMegabytes = Math.max(taskHeapMegabytes, JobConf.parseMaximumHeapSizeMB(job.getTaskJavaOpts(type)));
        }
        if (getMasterHeapMegabytes(job) < taskHeapMegabytes) {
            ConfigurationDefaults.setDefault(job, MRJobConfig.MR_AM_COMMAND_OPTS, "-Xmx" + taskHeapMegabytes + "m");
        }
        return getMasterHeapMegabytes(job) >= taskHeapMegabytes;
    }

    private static int getMasterHeapMegabytes(Configuration job) {
        return JobConf.parseMaximumHeapSizeMB(
                job.get(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "") + " " + job.get(MRJobConfig.MR_AM_COMMAND_OPTS, ""));
    }

    /// Enables uber mode if the job suits it and the user has made no choice. Returns whether it did.
    public boolean enableIfSuitable(Configuration job, int mapperCount, int reducerCount, long inputBytes) {
        ConfigurationDefaults.setDefault(job, MRJobConfig.JOB_UBERTASK_MAXBYTES, MAX_INPUT_BYTES);
        int sortBufferMegabytes = reducerCount == 0 ? 0 : job.getInt(MRJobConfig.IO_SORT_MB, 0);
        boolean isSuitable = isAllowed
                && mapperCount <= job.getInt(MRJobConfig.JOB_UBERTASK_MAXMAPS, DEFAULT_MAX_MAPPERS)
                && reducerCount <= 1
                && inputBytes <= job.getLong(MRJobConfig.JOB_UBERTASK_MAXBYTES, 0)
                && sortBufferMegabytes * MIN_HEAP_TO_SORT_BUFFER_RATIO <= getMasterHeapMegabytes(job);
        if (isSuitable) {
            job.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, true);
            // On a secure cluster, tasks need the native library that this property locates.
            String taskVariables = job.get(MRJobConfig.MAPRED_ADMIN_USER_ENV);
            if (taskVariables != null) {
                ConfigurationDefaults.setDefault(job, MRJobConfig.MR_AM_ADMIN_USER_ENV, taskVariables);
            }
        }
        if (job.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)
                && inputBytes > MIN_BYTES_FOR_TWO_CORES
                && inputBytes <= MAX_INPUT_BYTES) {
            int maxContainerCores = job.getInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, 1);
            int nodeCores = job.getInt(YarnConfiguration.NM_VCORES, -1);
            ConfigurationDefaults.setDefault(
                    job, MRJobConfig.MR_AM_CPU_VCORES, maxContainerCores == 1 || nodeCores == 1 ? 1 : 2);
        }
        return isSuitable;
    }
}
