package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ModuleBoundaryTest {
  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .importUrl(ParquetReader.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void knowsNothingOfTheLog() {
    assertThat(
            MODULE.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                .filter(
                    type ->
                        type.getName().startsWith("dev.tidelog.")
                            && !MODULE.contain(type.getName()))
                .map(JavaClass::getPackageName))
        .containsOnly("dev.tidelog.storage", "dev.tidelog.internal.sql");
    assertThat(MODULE.stream().map(JavaClass::getPackageName).distinct())
        .allMatch(
            name ->
                name.matches(
                    "dev\\.tidelog\\.(data|error|schema|internal\\.(column|error|json|parquet|source|sql))(\\..*)?"));
  }

  @Test
  void usesOnlyTheParquetJarsThatWorkOnTheModulePath() {
    assertThat(
            MODULE.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(
                    dependency ->
                        dependency.getTargetClass().getBaseComponentType().getPackageName())
                .filter(name -> name.startsWith("org.apache.")))
        .containsOnly("org.apache.parquet.format", "org.apache.parquet.variant");
  }
}
