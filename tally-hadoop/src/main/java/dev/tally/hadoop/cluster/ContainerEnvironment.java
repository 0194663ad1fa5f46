package dev.tally.hadoop.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/// Sets environment variables in all of a job's containers.
final class ContainerEnvironment {
    private static final List<String> PROPERTIES =
            List.of(MRJobConfig.MR_AM_ENV, MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV);

    private ContainerEnvironment() {}

    /// Uses the lists of `NAME=VALUE`, because Hadoop has a property for each variable only since 3.2. Other
    /// definitions are removed, because older versions would join them with a colon.
    static void setVariable(Configuration job, String name, String value) {
        for (String property : PROPERTIES) {
            String inherited = property.equals(MRJobConfig.MR_AM_ENV) ? "" : job.get("mapred.child.env", "");
            String others = removeVariable(job.get(property, inherited), name);
            job.set(property, (others.isEmpty() ? "" : others + ",") + name + "=" + value);
            job.unset(property + "." + name);
        }
        String adminVariables = job.get(MRJobConfig.MAPRED_ADMIN_USER_ENV);
        if (adminVariables != null) {
            job.set(MRJobConfig.MAPRED_ADMIN_USER_ENV, removeVariable(adminVariables, name));
        }
    }

    /// Sets the variable unless the job defines it for any container.
    static void setDefault(Configuration job, String name, String value) {
        if (PROPERTIES.stream()
                .noneMatch(property -> job.get(property + "." + name) != null
                        || job.get(property, "").contains(name + "="))) {
            setVariable(job, name, value);
        }
    }

    private static String removeVariable(String variables, String name) {
        return Arrays.stream(variables.split(","))
                .filter(variable -> !variable.strip().startsWith(name + "="))
                .collect(Collectors.joining(","));
    }
}
