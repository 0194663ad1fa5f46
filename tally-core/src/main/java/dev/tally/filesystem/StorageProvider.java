package dev.tally.filesystem;

import java.util.Map;

/// Creates the [Storage] for paths such as `hdfs://host/data`. It is loaded as a service when the first such path is
/// resolved.
public interface StorageProvider {
    /// Called on the thread that runs the job, whose user identity the storage retains.
    Storage connect(Map<String, String> properties);
}
