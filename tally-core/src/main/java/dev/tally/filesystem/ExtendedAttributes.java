package dev.tally.filesystem;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/// Detects extended attributes on Linux, which include POSIX ACLs. The JDK lists only those of the `user` namespace.
final class ExtendedAttributes {
    static final boolean IS_LINUX = "Linux".equals(System.getProperty("os.name"));

    private ExtendedAttributes() {}

    /// Starts linking the system call, which takes 20 ms, so that a later [#mayExist] does not wait for it.
    static void linkInBackground() {
        Thread.ofPlatform().name("tally-link").daemon().start(() -> {
            var _ = mayExist(Path.of("/"));
        });
    }

    /// Returns false only if `path` is known to have no extended attributes.
    static boolean mayExist(Path path) {
        // Without native access, linking would print a warning in an application that embeds the library.
        if (!IS_LINUX
                || !ExtendedAttributes.class.getModule().isNativeAccessEnabled()
                || FileNames.isLossy(path.toString())) {
            return true;
        }
        try (Arena arena = Arena.ofConfined()) {
            byte[] name = (path + "\0").getBytes(FileNames.getCharset());
            return (long) Libc.LISTXATTR.invokeExact(
                            arena.allocateFrom(ValueLayout.JAVA_BYTE, name).address(), 0L, 0L)
                    != 0;
        } catch (Throwable e) {
            // The platform has no linker, or its C library lacks the function.
            return true;
        }
    }

    /// A holder class, so that only a job that replaces an output initializes the linker.
    private static final class Libc {
        /// `ssize_t listxattr(const char *path, char *list, size_t size)`, with 64-bit pointers passed as integers,
        /// for which the linker generates the least code.
        @SuppressWarnings("restricted")
        static final MethodHandle LISTXATTR = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("listxattr"),
                        FunctionDescriptor.of(
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_LONG));
    }
}
