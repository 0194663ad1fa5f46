package dev.tally.format.io;

import dev.tally.RunException;
import org.jspecify.annotations.Nullable;

/// A library that only some formats need, so that an application can omit it.
///
/// The module descriptor cannot require all of them. ORC's jars share packages, so they can only be on the class path,
/// and Maven warns every modular application about a required jar that declares no module name.
public enum OptionalLibrary {
    AIRCOMPRESSOR("io.airlift.compress.v3.Compressor", "io.airlift:aircompressor-v3"),
    LIBDEFLATE("com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor", "com.fulcrumgenomics:jlibdeflate"),
    HARDWOOD("dev.hardwood.InputFile", "dev.hardwood:hardwood-core"),
    SNAPPY("org.xerial.snappy.Snappy", "org.xerial.snappy:snappy-java"),
    ZSTD("com.github.luben.zstd.Zstd", "com.github.luben:zstd-jni"),
    LZ4("net.jpountz.lz4.LZ4Factory", "at.yawk.lz4:lz4-java"),
    BROTLI("com.aayushatharva.brotli4j.Brotli4jLoader", "com.aayushatharva.brotli4j:brotli4j"),
    ORC_CORE("org.apache.orc.OrcFile", "org.apache.orc:orc-core with the classifier nohive"),
    ORC_FORMAT("org.apache.orc.OrcProto", "org.apache.orc:orc-format with the classifier nohive"),
    HADOOP("org.apache.hadoop.fs.FSInputStream", "org.apache.hadoop:hadoop-client-api"),
    FASTEXCEL_READER("org.dhatim.fastexcel.reader.ReadableWorkbook", "org.dhatim:fastexcel-reader");

    private final String className;
    private final String artifact;

    OptionalLibrary(String className, String artifact) {
        this.className = className;
        this.artifact = artifact;
    }

    /// Makes the library's classes accessible to this module, or fails if it is absent.
    ///
    /// @param purpose completes "PURPOSE needs the library", as in "reading a.xlsx"
    public void require(String purpose) {
        if (linkModule() == null) {
            throw new RunException(
                    purpose + " needs the library " + artifact,
                    "Add it to the application's dependencies. On the module path, also add it with --add-modules.");
        }
    }

    /// Like [#require], but returns false if the library is absent, or if its native code would cause a JVM warning.
    public boolean tryRequireNative() {
        Module module = linkModule();
        return module != null && module.isNativeAccessEnabled();
    }

    private @Nullable Module linkModule() {
        try {
            Module module = Class.forName(className, false, OptionalLibrary.class.getClassLoader())
                    .getModule();
            OptionalLibrary.class.getModule().addReads(module);
            return module;
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            return null;
        }
    }
}
