package dev.tally.cli.boot;

/// The main class for `hadoop jar`. It is compiled for Java 8, so that an older JVM can report the required version.
public final class HadoopJar {
    private HadoopJar() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        // Hadoop's support for Java 25 came with this class.
        if (HadoopJar.class.getResource("/org/apache/hadoop/security/authentication/util/SubjectUtil.class") == null) {
            System.err.println("tally: hadoop jar needs Hadoop 3.4.3 or later, because older jars fail on Java 25");
            System.err.println("  Use the tally command, which has its own Hadoop client and works with this cluster:");
            System.err.println("  HADOOP_CONF_DIR=/etc/hadoop/conf tally hdfs:///PATH ... --engine hadoop");
            System.exit(1);
        }
        String version = System.getProperty("java.specification.version");
        if (Double.parseDouble(version) < 25) {
            System.err.println("tally: Java 25 or later is needed, and hadoop started Java " + version);
            System.err.println("  Run it as: JAVA_HOME=/path/to/java-25 hadoop jar ...");
            System.err.println("  If hadoop-env.sh sets JAVA_HOME, change it in a copy that HADOOP_CONF_DIR names.");
            System.exit(1);
        }
        Class.forName("dev.tally.cli.HadoopMain").getMethod("main", String[].class).invoke(null, (Object) args);
    }
}
