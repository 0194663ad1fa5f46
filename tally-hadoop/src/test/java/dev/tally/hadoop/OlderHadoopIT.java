package dev.tally.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.hadoop.cluster.ContainerAgent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the client jars of Hadoop 3.3 on this JDK, as a container on such a cluster does.
class OlderHadoopIT {
    @TempDir
    Path directory;

    /// Prints the current user in nested calls, and in a thread that one of them starts.
    static final class UserProbe {
        private UserProbe() {}

        public static void main(String[] args) throws Exception {
            UserGroupInformation.createRemoteUser("outer").doAs((PrivilegedExceptionAction<Boolean>) () -> {
                FutureTask<UserGroupInformation> task = new FutureTask<>(UserGroupInformation::getCurrentUser);
                UserGroupInformation.createRemoteUser("inner").doAs((PrivilegedAction<Thread>)
                        () -> Thread.ofPlatform().start(task));
                IO.println(task.get().getUserName() + " "
                        + UserGroupInformation.getCurrentUser().getUserName());
                return true;
            });
        }
    }

    @Test
    void agentProvidesCurrentUserToCallerAndNewThreads() throws IOException {
        assertThat(runProbe("-Xshare:auto")).contains("getSubject is not supported");
        assertThat(runProbe(HadoopDaemons.createAgentFlag(ContainerAgent.class, directory)))
                .contains("inner outer");
    }

    private static String runProbe(String jvmFlag) throws IOException {
        Process process = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        jvmFlag,
                        "-cp",
                        "target/test-classes" + File.pathSeparator + "target/older-hadoop/*",
                        UserProbe.class.getName())
                .redirectErrorStream(true)
                .start();
        return process.inputReader().readAllAsString();
    }
}
