package dev.tally.hadoop;

import dev.tally.filesystem.StorageResolver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolClientSideTranslatorPB;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/// A cluster with Kerberos on a real KDC, two nodes, a default file system with two NameNodes, and a second file
/// system. Hadoop's security settings are static, so no other cluster can be used in the same JVM.
final class SecureCluster implements AutoCloseable {
    static final String DEFAULT_FILE_SYSTEM = "hdfs://localhost";
    static final List<String> NODES = List.of("node1", "node2");
    private static final String REALM = "EXAMPLE.COM";
    private static final String SERVICE_PRINCIPAL = "hadoop/localhost@" + REALM;

    final HadoopDaemons daemons;
    final String secondFileSystem;
    private final Path keytab;
    private UserGroupInformation superuser;

    SecureCluster(Path directory) throws Exception {
        keytab = directory.resolve("all.keytab");
        Path kerberosFile = directory.resolve("krb5.conf");
        daemons = new HadoopDaemons(
                directory,
                List.of(
                        "-Djava.security.krb5.conf=" + kerberosFile,
                        HadoopDaemons.createAgentFlag(SecureIoAgent.class, directory)));
        secondFileSystem = "hdfs://" + daemons.allocateAddress();
        try {
            configureSecurity();
            configureFileSystems(directory);
            configureFailureDetection();
            startKdc(directory, kerberosFile);
            startHadoop();
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    private void configureSecurity() {
        for (String service : List.of("dfs.namenode", "dfs.datanode")) {
            daemons.siteProperties.put(service + ".kerberos.principal", SERVICE_PRINCIPAL);
            daemons.siteProperties.put(service + ".keytab.file", keytab.toString());
        }
        for (String service : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
            daemons.siteProperties.put(service + ".principal", SERVICE_PRINCIPAL);
            daemons.siteProperties.put(service + ".keytab", keytab.toString());
        }
        daemons.addProperties("""
                hadoop.security.authentication=kerberos
                hadoop.security.group.mapping=org.apache.hadoop.security.NullGroupsMapping
                hadoop.security.service.user.name.key=%s
                hadoop.proxyuser.scheduler.users=bob
                hadoop.proxyuser.scheduler.hosts=127.0.0.1
                dfs.web.authentication.kerberos.principal=HTTP/localhost@%s
                dfs.web.authentication.kerberos.keytab=%s
                dfs.block.access.token.enable=true
                ignore.secure.ports.for.testing=true
                """.formatted(SERVICE_PRINCIPAL, REALM, keytab));
    }

    /// The nameservice is called `localhost`, because Hadoop also tries to resolve its name as a host.
    private void configureFileSystems(Path directory) throws IOException {
        for (String nameNode : List.of("nn1", "nn2")) {
            daemons.siteProperties.put("dfs.namenode.rpc-address.localhost." + nameNode, daemons.allocateAddress());
            daemons.siteProperties.put("dfs.namenode.http-address.localhost." + nameNode, daemons.allocateAddress());
        }
        daemons.addProperties("""
                fs.defaultFS=%s
                dfs.nameservices=localhost,second
                dfs.ha.namenodes.localhost=nn1,nn2
                dfs.namenode.shared.edits.dir.localhost=%s
                dfs.client.failover.proxy.provider.localhost=org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider
                dfs.client.failover.sleep.max.millis=2000
                dfs.client.failover.max.attempts=60
                dfs.namenode.rpc-address.second=%s
                dfs.replication=2
                dfs.heartbeat.interval=1
                dfs.namenode.redundancy.considerLoad=false
                """.formatted(
                        DEFAULT_FILE_SYSTEM,
                        Files.createDirectory(directory.resolve("edits")).toUri(),
                        secondFileSystem.substring("hdfs://".length())));
    }

    /// Each node has memory for an application master and two tasks, so a job spans both.
    private void configureFailureDetection() {
        daemons.addProperties("""
                yarn.scheduler.minimum-allocation-mb=512
                yarn.app.mapreduce.am.resource.mb=512
                mapreduce.map.memory.mb=512
                mapreduce.reduce.memory.mb=512
                mapreduce.map.speculative=true
                mapreduce.reduce.speculative=true
                yarn.nm.liveness-monitor.expiry-interval-ms=15000
                yarn.client.nodemanager-connect.max-wait-ms=2000
                yarn.client.nodemanager-connect.retry-interval-ms=500
                yarn.resourcemanager.connect.retry-interval.ms=500
                yarn.resourcemanager.am.max-attempts=4
                mapreduce.am.max-attempts=4
                ipc.client.connect.retry.interval=200
                """);
    }

    private void startKdc(Path directory, Path kerberosFile) throws Exception {
        int port = daemons.allocatePort();
        Files.writeString(kerberosFile, """
                [libdefaults]
                default_realm = %1$s
                udp_preference_limit = 1
                dns_lookup_kdc = false
                dns_lookup_realm = false
                [realms]
                %1$s = {
                  kdc = 127.0.0.1:%2$d
                }
                """.formatted(REALM, port));
        Path properties = Files.writeString(directory.resolve("kdc.properties"), "kdc.port=" + port);
        daemons.startDaemon(
                "kdc",
                Map.of(),
                "org.apache.hadoop.minikdc.MiniKdc",
                directory.resolve("kdc").toString(),
                properties.toString(),
                keytab.toString(),
                "hadoop/localhost",
                "HTTP/localhost",
                "alice",
                "scheduler");
        daemons.waitUntil(() -> Files.readString(daemons.getLogFile("kdc")).contains("with principals"));
        System.setProperty("java.security.krb5.conf", kerberosFile.toString());
        UserGroupInformation.setConfiguration(daemons.createConfiguration());
        superuser = logIn(SERVICE_PRINCIPAL);
    }

    private void startHadoop() throws Exception {
        Map<String, String> second = Map.of("dfs.nameservice.id", "second");
        daemons.startDaemon("resourcemanager", Map.of(), HadoopDaemons.RESOURCE_MANAGER);
        daemons.formatNameNode("nn1", identifyNameNode("nn1"));
        daemons.formatNameNode("second", second);
        FileSystem local = FileSystem.getLocal(new Configuration()).getRaw();
        FileUtil.copy(
                daemons.getDataDirectory("nn1").toFile(),
                local,
                new org.apache.hadoop.fs.Path(daemons.getDataDirectory("nn2").toUri()),
                false,
                local.getConf());
        daemons.startDaemon("nn1", identifyNameNode("nn1"), HadoopDaemons.NAME_NODE);
        daemons.startDaemon("nn2", identifyNameNode("nn2"), HadoopDaemons.NAME_NODE);
        daemons.startDaemon("second", second, HadoopDaemons.NAME_NODE);
        for (String node : NODES) {
            daemons.startDaemon(node + "-datanode", Map.of(), HadoopDaemons.DATA_NODE);
            daemons.startNodeManager(node, 1536);
        }
        activateNameNode("nn1");
        for (String uri : List.of(DEFAULT_FILE_SYSTEM, secondFileSystem)) {
            daemons.waitUntil(() -> runAsSuperuser(() -> {
                DistributedFileSystem hdfs = (DistributedFileSystem) getFileSystem(uri);
                hdfs.setPermission(new org.apache.hadoop.fs.Path("/"), new FsPermission("777"));
                return Arrays.stream(hdfs.getDataNodeStats())
                                .filter(node -> node.getCapacity() > 0)
                                .count()
                        == NODES.size();
            }));
        }
        runAsSuperuser(() -> FileSystem.mkdirs(
                getFileSystem(DEFAULT_FILE_SYSTEM),
                new org.apache.hadoop.fs.Path("/staging"),
                new FsPermission("777")));
        daemons.siteProperties.put("yarn.app.mapreduce.am.staging-dir", "/staging");
        daemons.waitUntil(() -> runAsSuperuser(this::countRunningNodes) == NODES.size());
    }

    private static Map<String, String> identifyNameNode(String name) {
        return Map.of("dfs.nameservice.id", "localhost", "dfs.ha.namenode.id", name);
    }

    private int countRunningNodes() throws Exception {
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(daemons.createConfiguration());
            yarn.start();
            return yarn.getNodeReports(NodeState.RUNNING).size();
        }
    }

    private void activateNameNode(String name) throws Exception {
        String address = daemons.siteProperties.get("dfs.namenode.rpc-address.localhost." + name);
        daemons.waitUntil(() -> runAsSuperuser(() -> {
            try (var service = new HAServiceProtocolClientSideTranslatorPB(
                    NetUtils.createSocketAddr(address), daemons.createConfiguration())) {
                service.transitionToActive(
                        new HAServiceProtocol.StateChangeRequestInfo(HAServiceProtocol.RequestSource.REQUEST_BY_USER));
                return true;
            }
        }));
    }

    UserGroupInformation logIn(String principal) throws IOException {
        return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab.toString());
    }

    <T> T runAsSuperuser(PrivilegedExceptionAction<T> action) throws IOException, InterruptedException {
        return superuser.doAs(action);
    }

    /// Returns the calling user's client of the file system that has `uri`.
    FileSystem getFileSystem(String uri) throws IOException {
        return new org.apache.hadoop.fs.Path(uri).getFileSystem(daemons.createConfiguration());
    }

    /// Kills the active NameNode, and activates the standby.
    void failOver() throws Exception {
        daemons.killDaemon("nn1");
        activateNameNode("nn2");
    }

    /// Kills a node's NodeManager, containers and DataNode, and deletes their files.
    void destroyNode(String node) throws IOException {
        for (String name : List.of(node, node + "-datanode")) {
            daemons.killDaemon(name);
            StorageResolver.resolveLocal(daemons.getDataDirectory(name).toString())
                    .delete();
        }
    }

    @Override
    public void close() {
        daemons.close();
    }
}
