package io.skiplocked.fit;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void noTwoPackagesDependOnEachOther() {
        SlicesRuleDefinition.slices()
                .matching("io.(**)")
                .should()
                .beFreeOfCycles()
                .check(new ClassFileImporter()
                        .withImportOption(place -> !place.contains("/shaded/") && !place.contains("/test-classes/"))
                        .importPackages("io.skiplocked"));
    }
}
