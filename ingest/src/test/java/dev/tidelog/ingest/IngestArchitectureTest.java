package dev.tidelog.ingest;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class IngestArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrl(InputFiles.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void internalPackagesFormNoCycle() {
    slices().matching("dev.tidelog.internal.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void onlyTheKernelsPublicApiIsUsed() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.tidelog.internal..")
                .and(not(resideInAPackage("dev.tidelog.internal.ingest.."))))
        .check(CLASSES);
  }
}
