package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.jar.JarFile;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Uses the core as an application on the module path does.
@Timeout(120)
class ModulePathIT {
    private static final Path LIBRARY_DIRECTORY = Path.of("target/lib").toAbsolutePath();
    private static final List<String> NATIVE_ACCESS_OPTIONS =
            List.of("--enable-native-access=aircompressor.v3,jlibdeflate", "--sun-misc-unsafe-memory-access=allow");

    private static final String COPY_PROGRAM = """
            import dev.tally.*;

            void main(String[] args) {
                Job job = Job.builder().input(args[0]).build();
                IO.print(Engine.local().run(job, Output.path(args[1])).rowsWritten());
            }
            """;

    @TempDir
    Path directory;

    private CommandResult copyFile(List<String> jvmOptions, String input, String output) throws Exception {
        Files.writeString(directory.resolve("Copy.java"), COPY_PROGRAM);
        ProcessBuilder java = CommandResult.createProcess(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-XX:TieredStopAtLevel=1",
                "--module-path=" + LIBRARY_DIRECTORY,
                "--add-modules=dev.tally");
        java.command().addAll(jvmOptions);
        java.command().addAll(List.of("Copy.java", input, output));
        return CommandResult.of(java.directory(directory.toFile()));
    }

    private static ModuleDescriptor readCoreDescriptor() {
        return ModuleFinder.of(LIBRARY_DIRECTORY)
                .find("dev.tally")
                .orElseThrow()
                .descriptor();
    }

    @Test
    void coreModuleExportsOnlyApiPackage() {
        assertThat(readCoreDescriptor().exports())
                .filteredOn(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .containsExactly("dev.tally");
    }

    /// Maven warns the application about a module whose name is derived from its file name.
    @Test
    void everyRequiredModuleDeclaresItsName() throws Exception {
        List<String> requiredNames = readCoreDescriptor().requires().stream()
                .map(ModuleDescriptor.Requires::name)
                .toList();
        for (ModuleReference module : ModuleFinder.of(LIBRARY_DIRECTORY).findAll()) {
            String name = module.descriptor().name();
            if (module.descriptor().isAutomatic() && requiredNames.contains(name)) {
                try (JarFile jar =
                        new JarFile(Path.of(module.location().orElseThrow()).toFile())) {
                    assertThat(jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"))
                            .isEqualTo(name);
                }
            }
        }
    }

    /// The file is large enough for libdeflate, which needs native access.
    @Test
    void gzipInputPrintsNoWarningWithOrWithoutNativeAccess() throws Exception {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(directory.resolve("in.csv.gz")))) {
            StringBuilder text = new StringBuilder("n\n");
            new Random(1).longs(200_000).forEach(number -> text.append(number).append('\n'));
            out.write(text.toString().getBytes(StandardCharsets.UTF_8));
        }
        CommandResult expected = new CommandResult(0, "200000", "");
        assertThat(copyFile(List.of(), "in.csv.gz", "zlib.csv")).isEqualTo(expected);
        assertThat(copyFile(NATIVE_ACCESS_OPTIONS, "in.csv.gz", "libdeflate.csv"))
                .isEqualTo(expected);
    }

    @Test
    void zstdIsWrittenAndReadWithoutWarningGivenNativeAccess() throws Exception {
        Files.writeString(directory.resolve("in.csv"), "n\n1\n2\n");
        CommandResult expected = new CommandResult(0, "2", "");
        assertThat(copyFile(NATIVE_ACCESS_OPTIONS, "in.csv", "out.csv.zst")).isEqualTo(expected);
        assertThat(copyFile(NATIVE_ACCESS_OPTIONS, "out.csv.zst", "out.csv")).isEqualTo(expected);
    }
}
