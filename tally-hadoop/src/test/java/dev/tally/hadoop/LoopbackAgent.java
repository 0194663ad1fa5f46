package dev.tally.hadoop;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;

/// Binds a JVM's servers to loopback, and exits the JVM when the test process ends. The shuffle service and the
/// application master bind the wildcard address and have no setting for it, so this agent rewrites the JDK's
/// `Net.bind`.
public final class LoopbackAgent implements ClassFileTransformer, CodeTransform {
    private static final ClassDesc ADDRESS = ClassDesc.of("java.net.InetAddress");
    /// The slot of `path` in `Net.bind(family, descriptor, address, port)`.
    private static final int ADDRESS_SLOT = 2;

    private volatile boolean transformed;

    public static void premain(String testProcessId, Instrumentation instrumentation) throws Exception {
        LoopbackAgent agent = new LoopbackAgent();
        instrumentation.addTransformer(agent, true);
        instrumentation.retransformClasses(Class.forName("sun.nio.ch.Net"));
        if (!agent.transformed) {
            throw new IllegalStateException("this JDK binds sockets in another way");
        }
        ProcessHandle.of(Long.parseLong(testProcessId)).orElseThrow().onExit().thenRun(() -> System.exit(1));
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefinedClass, ProtectionDomain domain, byte[] bytes) {
        if (!"sun/nio/ch/Net".equals(name)) {
            return null;
        }
        byte[] result = ClassFile.of()
                .transformClass(
                        ClassFile.of().parse(bytes),
                        ClassTransform.transformingMethodBodies(
                                method -> method.methodName().equalsString("bind")
                                        && method.methodTypeSymbol().parameterCount() == 4,
                                this));
        transformed = !Arrays.equals(result, bytes);
        return result;
    }

    @Override
    public void atStart(CodeBuilder code) {
        code.aload(ADDRESS_SLOT)
                .invokevirtual(ADDRESS, "isAnyLocalAddress", MethodTypeDesc.of(ConstantDescs.CD_boolean))
                .ifThen(then -> then.invokestatic(ADDRESS, "getLoopbackAddress", MethodTypeDesc.of(ADDRESS))
                        .astore(ADDRESS_SLOT));
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
        code.with(element);
    }
}
