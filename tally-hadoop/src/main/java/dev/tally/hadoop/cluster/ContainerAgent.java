package dev.tally.hadoop.cluster;

import static java.lang.constant.ConstantDescs.CD_Object;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/// The Java agent of every container, which lets the cluster's own Hadoop run on Java 25. Using the cluster's jars
/// keeps its file system connectors, native libraries and shuffle protocol.
///
/// Before 3.4.3, Hadoop finds the current user with `Subject.getSubject`, which now throws, and expects a new thread to
/// inherit that user. The agent redirects those calls to methods of this class that have the former semantics.
///
/// This class is the only one in the agent's jar, so it has no nested classes and uses only the JDK.
public final class ContainerAgent implements ClassFileTransformer {
    /// The agent's argument in an application master.
    static final String APPLICATION_MASTER = "master";

    /// Starts the line on standard error that reports a version on which tasks cannot run.
    static final String UNSUPPORTED_VERSION_PREFIX = "--engine hadoop needs Hadoop 3, and the cluster runs ";

    private static final String SECURITY_PACKAGE = "org/apache/hadoop/security/";
    private static final Set<String> SUBJECT_CALLERS = Set.of(
            SECURITY_PACKAGE + "UserGroupInformation",
            SECURITY_PACKAGE + "authentication/client/KerberosAuthenticator");
    private static final ThreadLocal<@Nullable Subject> CURRENT_SUBJECT = new InheritableThreadLocal<>();

    private ContainerAgent() {}

    public static void premain(@Nullable String role, Instrumentation instrumentation) throws IOException {
        if (ClassLoader.getSystemResource(SECURITY_PACKAGE + "authentication/util/SubjectUtil.class") == null) {
            exitIfUnsupportedVersion();
            instrumentation.addTransformer(new ContainerAgent());
        }
        if (APPLICATION_MASTER.equals(role)) {
            copyLoggedErrorsToStandardError();
        }
    }

    private static void exitIfUnsupportedVersion() throws IOException {
        Properties build = new Properties();
        try (InputStream in = ClassLoader.getSystemResourceAsStream("common-version-info.properties")) {
            build.load(in == null ? InputStream.nullInputStream() : in);
        }
        String version = build.getProperty("version", "");
        if (version.startsWith("2.")) {
            System.err.println(UNSUPPORTED_VERSION_PREFIX + version);
            System.exit(1);
        }
    }

    /// YARN adds the end of a failed container's standard error to its diagnostics, but not its log.
    private static void copyLoggedErrorsToStandardError() {
        String appender = "log4j.appender.tally";
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "log4j.logger.org.apache.hadoop",
                "INHERITED,tally",
                appender,
                "org.apache.log4j.ConsoleAppender",
                appender + ".target",
                "System.err",
                appender + ".threshold",
                "ERROR",
                appender + ".layout",
                "org.apache.log4j.EnhancedPatternLayout",
                appender + ".layout.ConversionPattern",
                "%p %m%n%throwable{1}"));
        try {
            Class.forName("org.apache.log4j.PropertyConfigurator")
                    .getMethod("configure", Properties.class)
                    .invoke(null, properties);
        } catch (ReflectiveOperationException e) {
            // The cluster uses another logging library, so its errors are only in the log.
        }
    }

    @Override
    public byte @Nullable [] transform(
            ClassLoader loader, @Nullable String name, Class<?> redefinedClass, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !SUBJECT_CALLERS.contains(name)) {
            return null;
        }
        ClassFile classFile = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(loader).cached()));
        return classFile.transformClass(
                classFile.parse(bytes),
                ClassTransform.transformingMethodBodies(
                        method -> method.code().stream()
                                .flatMap(code -> code.elementStream())
                                .anyMatch(ContainerAgent::isSubjectCall),
                        ContainerAgent::redirectSubjectCall));
    }

    private static boolean isSubjectCall(CodeElement element) {
        return element instanceof InvokeInstruction call
                && call.owner().name().equalsString("javax/security/auth/Subject")
                && (call.name().equalsString("getSubject") || call.name().equalsString("doAs"));
    }

    private static void redirectSubjectCall(CodeBuilder code, CodeElement element) {
        if (isSubjectCall(element) && element instanceof InvokeInstruction call) {
            code.invokestatic(
                    ClassDesc.of(ContainerAgent.class.getName()),
                    call.name().stringValue(),
                    call.name().equalsString("doAs")
                            ? call.typeSymbol()
                            : call.typeSymbol().changeParameterType(0, CD_Object));
        } else {
            code.with(element);
        }
    }

    /// Replaces `Subject.getSubject`.
    public static @Nullable Subject getSubject(Object accessControlContext) {
        return CURRENT_SUBJECT.get();
    }

    /// Replaces `Subject.doAs`.
    public static <T> T doAs(Subject subject, PrivilegedAction<T> action) throws PrivilegedActionException {
        return doAs(subject, (PrivilegedExceptionAction<T>) action::run);
    }

    /// Replaces `Subject.doAs`, which it calls because `callAs` wraps exceptions differently.
    @SuppressWarnings("removal")
    public static <T> T doAs(Subject subject, PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        Subject previous = CURRENT_SUBJECT.get();
        CURRENT_SUBJECT.set(subject);
        try {
            return Subject.doAs(subject, action);
        } finally {
            CURRENT_SUBJECT.set(previous);
        }
    }
}
