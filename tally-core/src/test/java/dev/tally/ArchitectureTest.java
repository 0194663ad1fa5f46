package dev.tally;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_USE_JAVA_UTIL_LOGGING;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /// A package may depend on the packages before it, and on the API types.
    private static final List<String> LAYERS = List.of(
            "util",
            "regex",
            "type",
            "vector",
            "sql",
            "concurrent",
            "filesystem",
            "memory",
            "hash",
            "exchange",
            "exec",
            "expression",
            "exec.sort",
            "exec.aggregate",
            "exec.window",
            "exec.join",
            "format.io",
            "format.csv",
            "format.text",
            "format.json",
            "format.columnar",
            "format.parquet",
            "format.orc",
            "format",
            "format.xlsx",
            "format.sniff",
            "format.table",
            "exec.scan",
            "exec.output",
            "codegen",
            "stage",
            "planner.tree",
            "planner",
            "runtime");

    private static final JavaClasses CORE_CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.tally");

    private static String[] toPackagePatterns(List<String> layers) {
        return layers.stream().map(layer -> "dev.tally." + layer).toArray(String[]::new);
    }

    @Test
    void everyPackageBelongsToALayer() {
        assertThat(CORE_CLASSES.stream()
                        .map(JavaClass::getPackageName)
                        .filter(name -> !name.equals("dev.tally"))
                        .map(name -> name.substring("dev.tally.".length()))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(LAYERS);
    }

    @Test
    void layersDependOnlyOnLowerLayers() {
        for (int next = 1; next < LAYERS.size(); next++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(toPackagePatterns(LAYERS.subList(next - 1, next)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(toPackagePatterns(LAYERS.subList(next, LAYERS.size())))
                    .check(CORE_CLASSES);
        }
    }

    @Test
    void packagesAreFreeOfCycles() {
        slices().matching("dev.tally.(**)").should().beFreeOfCycles().check(CORE_CLASSES);
    }

    @Test
    void onlyEngineDependsOnInternalPackages() {
        noClasses()
                .that()
                .resideInAPackage("dev.tally")
                .and()
                .doNotBelongToAnyOf(Engine.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(toPackagePatterns(LAYERS))
                .check(CORE_CLASSES);
    }

    @Test
    void libraryNeverPrintsOrExits() {
        NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(CORE_CLASSES);
        NO_CLASSES_SHOULD_USE_JAVA_UTIL_LOGGING.check(CORE_CLASSES);
        noClasses()
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .orShould()
                .callMethod(Runtime.class, "addShutdownHook", Thread.class)
                .check(CORE_CLASSES);
    }
}
