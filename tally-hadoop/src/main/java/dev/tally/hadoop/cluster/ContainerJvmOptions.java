package dev.tally.hadoop.cluster;

import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/// Configures the JVM options of a job's YARN containers. The job's own options come last, so they take precedence.
final class ContainerJvmOptions {
    /// A site's flags may be for another Java version, so unrecognized ones are ignored. C2 is enabled even if the
    /// site limits the application master to C1, because it runs the tasks of an uber job.
    private static final String JVM_FLAGS = "-XX:+IgnoreUnrecognizedVMOptions -XX:-UsePerfData -XX:TieredStopAtLevel=4"
            + " -XX:+UseTransparentHugePages --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
            // YARN reports only a failed container's standard error.
            + " -XX:+DisplayVMOutputToStderr"
            // For the Guice in the application master of older versions.
            + " --add-opens=java.base/java.lang=ALL-UNNAMED";

    /// Blocks are few, large and long-lived, so a concurrent collector has no benefit on a single-core container.
    private static final String GC_FLAG = "-XX:+UseSerialGC";

    private static final Pattern GC_FLAG_PATTERN = Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah)GC");

    private ContainerJvmOptions() {}

    /// @param agentJar the name of the [ContainerAgent]'s jar in a container's working directory
    static void configure(Configuration job, String agentJar) {
        String childOptions = job.get("mapred.child.java.opts", "");
        String agentFlag = "-javaagent:" + agentJar;
        addFlags(job, MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, childOptions, agentFlag);
        addFlags(job, MRJobConfig.REDUCE_JAVA_OPTS, MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS, childOptions, agentFlag);
        addFlags(
                job,
                MRJobConfig.MR_AM_COMMAND_OPTS,
                MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS,
                "",
                agentFlag + "=" + ContainerAgent.APPLICATION_MASTER);
        // Hadoop would add a placeholder that only NodeManagers of recent versions expand.
        job.setBoolean(MRJobConfig.MAPREDUCE_JVM_ADD_OPENS_JAVA_OPT, false);
    }

    private static void addFlags(
            Configuration job, String property, String adminProperty, String defaultOptions, String agentFlag) {
        String jobOptions = job.get(property, "").isBlank() ? defaultOptions : job.get(property);
        boolean hasGcFlag = GC_FLAG_PATTERN
                .matcher(jobOptions + " " + job.get(adminProperty, ""))
                .find();
        job.set(property, JVM_FLAGS + (hasGcFlag ? "" : " " + GC_FLAG) + " " + agentFlag + " " + jobOptions);
    }
}
