package dev.tally.codegen;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// Defines generated loops as hidden classes. Threads and jobs with equal loops share a class, and so its compiled
/// code. A class can be unloaded once it has left the cache.
final class LoopClasses {
    /// The system property that names a directory for the class files, which `javap -c` disassembles.
    private static final String DUMP_PROPERTY = "tally.dumpLoops";

    private static final int MAX_CACHED_CLASSES = 32;

    /// HotSpot does not compile a method of 8,000 bytes or more. The constant pool and the other methods take the rest.
    private static final int MAX_CLASS_BYTES = 10_000;

    /// By class file, least recently used first.
    private static final SequencedMap<ByteBuffer, Class<?>> CLASSES = new LinkedHashMap<>();

    private LoopClasses() {}

    /// Returns null if the loop is too large to be compiled.
    static @Nullable Class<?> findOrDefineClass(byte[] classFile) {
        try {
            return classFile.length > MAX_CLASS_BYTES ? null : getOrDefineClass(classFile);
        } catch (IllegalAccessException | IOException e) {
            throw new IllegalStateException("cannot define a generated loop", e);
        }
    }

    static Object createInstance(Class<?> loopClass) {
        try {
            return loopClass.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot instantiate a generated loop", e);
        }
    }

    private static synchronized Class<?> getOrDefineClass(byte[] classFile) throws IllegalAccessException, IOException {
        ByteBuffer key = ByteBuffer.wrap(classFile);
        Class<?> loopClass = CLASSES.remove(key);
        if (loopClass == null) {
            String directory = System.getProperty(DUMP_PROPERTY);
            if (directory != null) {
                Files.write(Path.of(directory, "loop-" + Integer.toHexString(key.hashCode()) + ".class"), classFile);
            }
            loopClass =
                    MethodHandles.lookup().defineHiddenClass(classFile, true).lookupClass();
        }
        CLASSES.put(key, loopClass);
        if (CLASSES.size() > MAX_CACHED_CLASSES) {
            CLASSES.pollFirstEntry();
        }
        return loopClass;
    }
}
