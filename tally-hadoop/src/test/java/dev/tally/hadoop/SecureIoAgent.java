package dev.tally.hadoop;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/// Lets a test cluster with Kerberos run without `libhadoop.so`, which Maven does not distribute. `SecureIOUtils` needs
/// it to check the owners of local files, and all of the cluster's files have the same owner.
public final class SecureIoAgent implements ClassFileTransformer {
    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new SecureIoAgent());
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefinedClass, ProtectionDomain domain, byte[] bytes) {
        if (!"org/apache/hadoop/io/SecureIOUtils".equals(name)) {
            return null;
        }
        ClassFile classFile = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
        return classFile.transformClass(
                classFile.parse(bytes), ClassTransform.transformingMethodBodies((code, element) -> {
                    if (element instanceof InvokeInstruction call && call.name().equalsString("isSecurityEnabled")) {
                        code.iconst_0();
                    } else {
                        code.with(element);
                    }
                }));
    }
}
