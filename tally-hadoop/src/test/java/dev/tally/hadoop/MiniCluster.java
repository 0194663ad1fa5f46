package dev.tally.hadoop;

import java.io.IOException;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/// A real NameNode, DataNode, ResourceManager and NodeManager, without security.
final class MiniCluster implements AutoCloseable {
    static final String ENCRYPTION_KEY = "test-key";

    private final HadoopDaemons daemons;
    private final YarnClient yarn = YarnClient.createYarnClient();

    MiniCluster(Path directory) throws Exception {
        daemons = new HadoopDaemons(directory, List.of());
        daemons.siteProperties.put("fs.defaultFS", "hdfs://" + daemons.allocateAddress());
        daemons.siteProperties.put("dfs.replication", "1");
        createEncryptionKey(directory);
        try {
            start();
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    /// Returns the site properties that a client needs.
    Map<String, String> getProperties() {
        return Map.copyOf(daemons.siteProperties);
    }

    /// Returns the HDFS URI of `path`.
    String toHdfsUri(String path) {
        return daemons.siteProperties.get("fs.defaultFS") + path;
    }

    FileSystem getFileSystem() throws IOException {
        return FileSystem.get(createConfiguration());
    }

    YarnClient getYarnClient() {
        return yarn;
    }

    /// Returns this cluster's container JVMs whose command line contains `text`.
    Stream<ProcessHandle> findContainers(String text) {
        return daemons.findContainers("nodemanager", text).stream();
    }

    Configuration createConfiguration() {
        return daemons.createConfiguration();
    }

    /// The NameNode loads the key store once, so the key must exist before it starts.
    private void createEncryptionKey(Path directory) throws IOException, NoSuchAlgorithmException {
        daemons.siteProperties.put(
                KeyProviderFactory.KEY_PROVIDER_PATH, "jceks://file" + directory.resolve("keys.jceks"));
        KeyProvider provider =
                KeyProviderFactory.getProviders(createConfiguration()).getFirst();
        provider.createKey(ENCRYPTION_KEY, KeyProvider.options(createConfiguration()));
        provider.flush();
    }

    private void start() throws Exception {
        daemons.startDaemon("resourcemanager", Map.of(), HadoopDaemons.RESOURCE_MANAGER);
        daemons.formatNameNode("namenode", Map.of());
        daemons.startDaemon("namenode", Map.of(), HadoopDaemons.NAME_NODE);
        daemons.startDaemon("datanode", Map.of(), HadoopDaemons.DATA_NODE);
        daemons.startNodeManager("nodemanager", 8192);
        yarn.init(createConfiguration());
        yarn.start();
        daemons.waitUntil(() -> getFileSystem().getStatus().getCapacity() > 0
                && !yarn.getNodeReports(NodeState.RUNNING).isEmpty());
    }

    @Override
    public void close() {
        yarn.stop();
        daemons.close();
    }
}
