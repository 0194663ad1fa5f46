package dev.tally.hadoop.cluster;

import dev.tally.filesystem.StorageResolver;
import dev.tally.hadoop.filesystem.HadoopStorage;
import dev.tally.hadoop.filesystem.HadoopUser;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/// The configuration, user and file systems of a Hadoop installation.
public record HadoopEnvironment(
        Configuration configuration, HadoopUser user, HadoopStorage remoteStorage, StorageResolver storageResolver) {
    /// Creates the environment of the calling thread's user.
    ///
    /// @param useDefaultFileSystem whether paths without a scheme resolve against `fs.defaultFS` instead of the
    /// local file system
    public static HadoopEnvironment of(Configuration configuration, boolean useDefaultFileSystem) {
        HadoopUser user = HadoopUser.getCurrent();
        HadoopStorage remoteStorage = new HadoopStorage(configuration, user);
        boolean defaultIsRemote = useDefaultFileSystem
                && !"file".equals(FileSystem.getDefaultUri(configuration).getScheme());
        return new HadoopEnvironment(
                configuration, user, remoteStorage, new StorageResolver(remoteStorage, defaultIsRemote));
    }

    public boolean isLocalRunner() {
        return configuration
                .getTrimmed(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
                .equals(MRConfig.LOCAL_FRAMEWORK_NAME);
    }

    /// Describes the scheduler and its address, for messages.
    public String describeScheduler() {
        if (isLocalRunner()) {
            return "Hadoop's local runner";
        }
        Configuration yarn = new YarnConfiguration(configuration);
        String address = YarnConfiguration.RM_ADDRESS;
        return "YARN at "
                + (!yarn.getBoolean(YarnConfiguration.RM_HA_ENABLED, false)
                        ? yarn.get(address)
                        : yarn.getTrimmedStringCollection(YarnConfiguration.RM_HA_IDS).stream()
                                .map(id -> yarn.get(
                                        address + "." + id, yarn.get(YarnConfiguration.RM_HOSTNAME + "." + id, id)))
                                .collect(Collectors.joining(" or ")));
    }
}
