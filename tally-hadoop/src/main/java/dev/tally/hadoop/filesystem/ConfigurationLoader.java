package dev.tally.hadoop.filesystem;

import dev.tally.InvalidJobException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;

/// Loads the Hadoop configuration.
public final class ConfigurationLoader {
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

    private ConfigurationLoader() {}

    /// Loads the class path's configuration, overridden by `HADOOP_CONF_DIR` and then by `properties`.
    public static Configuration load(Map<String, String> properties) {
        Configuration configuration = new JobConf();
        String directory = System.getenv().getOrDefault("HADOOP_CONF_DIR", "");
        if (!directory.isEmpty()) {
            // Ignoring it would run the job locally instead of on the intended cluster.
            if (!Files.isDirectory(Path.of(directory))) {
                throw new InvalidJobException("HADOOP_CONF_DIR names " + directory + ", which is not a directory");
            }
            for (String name : SITE_FILES) {
                Path file = Path.of(directory, name);
                if (Files.exists(file)) {
                    configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
                }
            }
        }
        return copyWithProperties(configuration, properties);
    }

    /// Returns a copy of `base` with `properties` set.
    public static Configuration copyWithProperties(Configuration base, Map<String, String> properties) {
        try {
            Configuration configuration = new JobConf(base);
            properties.forEach(configuration::set);
            // Hadoop's shutdown hook would close the file systems while a cancelled job is deleting its files.
            configuration.setBoolean("fs.automatic.close", false);
            // A cached viewfs would keep an earlier job's mount table. Its targets stay in Hadoop's shared cache.
            configuration.setBoolean("fs.viewfs.impl.disable.cache", true);
            configuration.setBoolean("fs.viewfs.enable.inner.cache", false);
            boolean isSecure = !configuration
                    .getTrimmed("hadoop.security.authentication", "simple")
                    .equalsIgnoreCase("simple");
            if (isSecure && !UserGroupInformation.isSecurityEnabled()) {
                UserGroupInformation.setConfiguration(configuration);
            }
            return configuration;
        } catch (RuntimeException e) {
            throw new InvalidJobException("cannot use Hadoop's configuration: " + RootCauseMessage.of(e));
        }
    }
}
