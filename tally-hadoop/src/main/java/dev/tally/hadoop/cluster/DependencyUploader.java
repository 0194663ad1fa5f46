package dev.tally.hadoop.cluster;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/// Uploads the code that tasks need in addition to Hadoop: separate jars, one shaded jar, or class directories.
final class DependencyUploader {
    /// One class from each of tally's modules and dependencies. Shading relocates these strings with the classes.
    private static final List<String> MARKER_CLASSES = List.of(
            "dev/tally/Job.class",
            "dev/tally/hadoop/HadoopEngine.class",
            "tools/jackson/core/JsonParser.class",
            "com/ibm/icu/text/Collator.class",
            "io/airlift/compress/v3/Compressor.class",
            "org/safere/Pattern.class",
            "com/fulcrumgenomics/jlibdeflate/LibdeflateDecompressor.class",
            "org/apache/commons/compress/compressors/CompressorInputStream.class",
            "org/apache/commons/io/IOUtils.class",
            "org/apache/commons/lang3/ArrayUtils.class",
            "org/apache/commons/codec/Charsets.class");

    /// The same for the libraries that only some formats, codecs and clusters need, and that may be excluded.
    private static final List<String> OPTIONAL_MARKERS = List.of(
            "org/dhatim/fastexcel/reader/ReadableWorkbook.class",
            "com/fasterxml/aalto/AsyncXMLInputFactory.class",
            "org/codehaus/stax2/XMLInputFactory2.class",
            "javax/activation/DataSource.class",
            "dev/hardwood/InputFile.class",
            "org/xerial/snappy/Snappy.class",
            "com/github/luben/zstd/Zstd.class",
            "net/jpountz/lz4/LZ4Factory.class",
            "com/aayushatharva/brotli4j/Brotli4jLoader.class",
            "com/aayushatharva/brotli4j/service/BrotliNativeProvider.class",
            "lib/linux-x86_64/libbrotli.so",
            "lib/linux-aarch64/libbrotli.so",
            "org/apache/orc/OrcFile.class",
            "org/apache/orc/OrcProto.class",
            "org/apache/orc/impl/HadoopShims.class",
            "io/airlift/compress/Compressor.class",
            "org/threeten/extra/Days.class",
            "org/locationtech/jts/geom/Geometry.class");

    private DependencyUploader() {}

    /// Uploads the dependencies to `artifactCache` and puts them first on the task class path, because Hadoop has
    /// older versions of some.
    static void uploadDependencies(ArtifactCache artifactCache, Configuration job) throws IOException {
        Set<Path> classPathEntries = new LinkedHashSet<>();
        for (String markerClass : MARKER_CLASSES) {
            classPathEntries.add(findClassPathEntry(markerClass));
        }
        for (String marker : OPTIONAL_MARKERS) {
            if (DependencyUploader.class.getClassLoader().getResource(marker) != null) {
                classPathEntries.add(findClassPathEntry(marker));
            }
        }
        for (Path classPathEntry : classPathEntries) {
            byte[] jar = readAsJar(classPathEntry);
            URI cachedUri = artifactCache.uploadIfAbsent("library.jar", jar, out -> out.write(jar));
            // Every jar in a container's working directory is on its class path.
            org.apache.hadoop.mapreduce.Job.addCacheFile(cachedUri, job);
        }
        job.setBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, true);
    }

    /// Uploads a jar with the [ContainerAgent], and returns its name in a container's working directory.
    static String uploadAgent(ArtifactCache artifactCache, Configuration job) throws IOException {
        String className = ContainerAgent.class.getName();
        String entryName = className.replace('.', '/') + ".class";
        byte[] classBytes;
        try (InputStream in = ContainerAgent.class.getResourceAsStream("/" + entryName)) {
            classBytes = in.readAllBytes();
        }
        URI cachedUri = artifactCache.uploadIfAbsent("agent.jar", classBytes, out -> {
            Manifest manifest = new Manifest();
            manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
            manifest.getMainAttributes().putValue("Premain-Class", className);
            try (JarOutputStream jar = new JarOutputStream(out, manifest)) {
                jar.putNextEntry(new JarEntry(entryName));
                jar.write(classBytes);
            }
        });
        org.apache.hadoop.mapreduce.Job.addCacheFile(cachedUri, job);
        return new org.apache.hadoop.fs.Path(cachedUri).getName();
    }

    /// Prefers a jar to a directory, because `hadoop jar` also extracts the jar that it runs.
    private static Path findClassPathEntry(String markerClass) throws IOException {
        List<URL> urls =
                Collections.list(DependencyUploader.class.getClassLoader().getResources(markerClass));
        if (urls.isEmpty()) {
            throw new IOException(markerClass + " is not on the class path");
        }
        for (URL url : urls) {
            if (url.openConnection() instanceof JarURLConnection jar) {
                return Path.of(URI.create(jar.getJarFileURL().toString()));
            }
        }
        return Path.of(URI.create(urls.getFirst().toString())
                .resolve("../".repeat(Path.of(markerClass).getNameCount() - 1)));
    }

    private static byte[] readAsJar(Path classPathEntry) throws IOException {
        if (!Files.isDirectory(classPathEntry)) {
            return Files.readAllBytes(classPathEntry);
        }
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        ZipArchiver.zipDirectory(classPathEntry, archive);
        return archive.toByteArray();
    }
}
