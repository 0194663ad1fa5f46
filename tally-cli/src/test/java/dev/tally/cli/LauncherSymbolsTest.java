package dev.tally.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.format.sniff.SniffResult;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.reflect.AccessFlag;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Generates `bin/tally-symbols.sh` from the compiled classes, so that a rename cannot silently disable a JIT flag.
class LauncherSymbolsTest {
    private static final Path SYMBOLS_FILE = CommandResult.REPOSITORY_ROOT.resolve("bin/tally-symbols.sh");
    private static final String REGENERATE_COMMAND = "mvn -q test -pl tally-cli -am -Dtest=LauncherSymbolsTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dtally.regenerate";

    /// A method whose descriptor starts with one of these processes a whole batch. Lambdas cannot be annotated.
    private static final List<String> BATCH_PARAMETERS = List.of(
            SelectionVector.class.descriptorString(),
            Vector.class.descriptorString(),
            BytesVector.class.descriptorString() + "[",
            BytesVector.class.descriptorString() + SelectionVector.class.descriptorString(),
            DecimalVector.class.descriptorString() + SelectionVector.class.descriptorString());

    private static final String EXCLUDED_JDK_CLASS = "jdk.internal.classfile.impl.StackMapGenerator";

    /// With inlining, optimizing the parser of a large Parquet footer delays the scan's loops by 0.2 s.
    private static final String FOOTER_PARSER_CLASS = "dev.hardwood.internal.thrift.ColumnMetaDataReader";

    /// These have loops, which are compiled early only if they are called and not inlined.
    private static final String ID_DECODER_CLASS = "dev.hardwood.internal.encoding.RleBitPackingHybridDecoder";

    private static final String FILL_METHOD = "java/util/Arrays.fill";

    @Test
    void symbolsFileIsUpToDate() throws Exception {
        String expected = generateSymbols();
        if (System.getProperty("tally.regenerate") != null) {
            Files.writeString(SYMBOLS_FILE, expected);
        }
        assertThat(Files.readString(SYMBOLS_FILE))
                .as("%s is stale. Run: %s", SYMBOLS_FILE, REGENERATE_COMMAND)
                .isEqualTo(expected);
    }

    @Test
    void everyPatternMatchesExistingCode() throws Exception {
        List<MethodModel> methods = readCoreMethods();
        assertThat(BATCH_PARAMETERS)
                .allMatch(prefix -> methods.stream()
                        .anyMatch(method -> method.methodType().stringValue().startsWith("(" + prefix)));
        assertThat(Class.forName(Object.class.getModule(), EXCLUDED_JDK_CLASS)).isNotNull();
        assertThat(Class.forName(FOOTER_PARSER_CLASS)).isNotNull();
        assertThat(Class.forName(ID_DECODER_CLASS)).isNotNull();
    }

    @Test
    void launcherNamesNoClass() throws IOException {
        assertThat(Files.readString(CommandResult.REPOSITORY_ROOT.resolve("bin/tally")))
                .doesNotContain("CompileCommand", "dev.tally", "dev/tally");
    }

    private static String generateSymbols() throws Exception {
        Stream<String> bySignature = Stream.concat(
                Stream.of(
                        FOOTER_PARSER_CLASS.replace('.', '/').replaceFirst("\\w+$", "*.*"),
                        ID_DECODER_CLASS.replace('.', '/') + ".*",
                        FILL_METHOD),
                BATCH_PARAMETERS.stream().map(prefix -> "dev/tally/*.*(" + prefix));
        Stream<String> byAnnotation = readCoreMethods().stream()
                .filter(LauncherSymbolsTest::isAnnotated)
                .map(LauncherSymbolsTest::formatPattern)
                .distinct()
                .sorted();
        return """
                # Generated; do not edit. bin/tally sources this file. To regenerate it:
                #   %s
                # shellcheck shell=sh disable=SC2034
                main_class=%s
                training_class=%s
                heap_sizer_class=%s
                # dontinline: a loop over a batch or a range is compiled once, and not again in each caller.
                # exclude: each type switch generates a class, and compiling the generator would delay the job's code.
                # MaxNodeLimit: input sampling has finished before it could be optimized.
                jit_flags='-XX:CompileCommand=quiet
                %s  -XX:CompileCommand=exclude,%s.*
                  -XX:CompileCommand=MaxNodeLimit,%s/*.*,200'
                """.formatted(
                        REGENERATE_COMMAND,
                        Main.class.getName(),
                        AotTrainingRun.class.getName(),
                        HeapSizer.class.getName(),
                        Stream.concat(bySignature, byAnnotation)
                                .map(pattern -> "  -XX:CompileCommand=dontinline," + pattern + "\n")
                                .collect(joining()),
                        EXCLUDED_JDK_CLASS.replace('.', '/'),
                        SniffResult.class.getPackageName().replace('.', '/'));
    }

    /// An abstract method stands for its implementations in the same package, which may be generated.
    private static String formatPattern(MethodModel method) {
        String owner = method.parent().orElseThrow().thisClass().asInternalName();
        boolean isAbstract = method.flags().has(AccessFlag.ABSTRACT);
        return (isAbstract ? owner.replaceFirst("[^/]+$", "*") : owner) + "."
                + method.methodName().stringValue();
    }

    private static boolean isAnnotated(MethodModel method) {
        return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .anyMatch(annotation -> annotation.className().equalsString(DontInline.class.descriptorString()));
    }

    /// The core module is a directory or a jar, depending on the Maven phase.
    private static List<MethodModel> readCoreMethods() throws Exception {
        Path location = Path.of(DontInline.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<MethodModel> methods = new ArrayList<>();
        try (FileSystem jar = Files.isDirectory(location) ? null : FileSystems.newFileSystem(location);
                Stream<Path> files = Files.walk(jar == null ? location : jar.getPath("/"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                methods.addAll(ClassFile.of().parse(file).methods());
            }
        }
        return methods;
    }
}
