package dev.tally.hadoop.filesystem;

import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StorageProvider;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/// The service provider through which the local engine reads and writes `hdfs://` paths.
public final class HadoopStorageProvider implements StorageProvider {
    @Override
    public Storage connect(Map<String, String> properties) {
        Configuration configuration = ConfigurationLoader.load(properties);
        return new HadoopStorage(configuration, HadoopUser.getCurrent());
    }
}
