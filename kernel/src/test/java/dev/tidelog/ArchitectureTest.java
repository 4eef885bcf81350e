package dev.tidelog;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.html.AuditPage;
import dev.tidelog.internal.sql.SqlSyntax;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.VerifyReport;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/test/"))
          .importPackages("dev.tidelog");

  @Test
  void packagesFormNoCycle() {
    // A report's released toHtml() calls the page that shows it.
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(CheckReport.class, AuditPage.class)
        .ignoreDependency(VerifyReport.class, AuditPage.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheDeleterDeletesOrOverwritesATablesFiles() {
    // ParquetFiles writes the one file that its caller names, which belongs to no table.
    DescribedPredicate<JavaAccess<?>> destroys =
        DescribedPredicate.describe(
            "deletes or overwrites",
            access ->
                (access.getTargetOwner().isAssignableTo(Store.class)
                        && Set.of("delete", "deleteFile", "replace").contains(access.getName()))
                    || (access.getTargetOwner().getPackageName().matches("java\\.(io|nio\\..*)")
                        && access.getTargetOwner().getSimpleName().startsWith("File")
                        && !access.getTargetOwner().getSimpleName().endsWith("Exception")
                        && access
                            .getName()
                            .matches(
                                "(delete|move|copy|write|rename|new(Output|Byte|BufferedW)).*|open|<init>")));
    assertThat(
            CLASSES.stream()
                .filter(type -> !type.getPackageName().equals("dev.tidelog.storage"))
                .filter(type -> type.getAccessesFromSelf().stream().anyMatch(destroys))
                .map(JavaClass::getSimpleName))
        .containsExactlyInAnyOrder("Deleter", "ParquetFiles");
  }

  @Test
  void onlyTheCommitLogKnowsTheLogsFileNames() throws IOException {
    Pattern name =
        Pattern.compile(
            "\"[^\"\\s]*((?<!delta|tidelog)\\.checkpoint\\.|_last_checkpoint|\\.compacted|%020d)[^\"\\s]*\"");
    List<String> knowing = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (name.matcher(Files.readString(file)).find()) {
          knowing.add(file.getFileName().toString());
        }
      }
    }
    assertThat(knowing).containsExactly("StoreCommitLog.java");
    assertThat(CLASSES.get("dev.tidelog.internal.log.StoreCommitLog").getDirectDependenciesToSelf())
        .extracting(use -> use.getOriginClass().getSimpleName())
        .containsOnly("CommitLog");
    noClasses()
        .that()
        .doNotImplement(CommitLog.class)
        .should()
        .callConstructorWhere(
            DescribedPredicate.describe(
                "makes a LogFile", call -> call.getTargetOwner().isEquivalentTo(LogFile.class)))
        .check(CLASSES);
  }

  @Test
  void theKernelLoadsNeitherHadoopNorAnObjectMapper() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.tidelog.storage..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hadoop..", "com.fasterxml.jackson.databind..")
        .check(CLASSES);
  }

  @Test
  void onlyTextFromAUserLoadsTheSqlGrammar() {
    assertThat(CLASSES.get(Schema.class).getMethod("parse", String.class).getAccessesToSelf())
        .extracting(access -> access.getOriginOwner().getSimpleName())
        .containsOnly("Binder", "AlterStatement");
    assertThat(CLASSES.get(SqlSyntax.class).getAccessesToSelf())
        .extracting(access -> access.getOriginOwner().getSimpleName())
        .containsOnly("Binder", "SchemaText", "PolicyStatement", "Statement", "SqlSyntax");
  }

  @Test
  void nothingReadsTheAmbientClockOrZone() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.tidelog.storage..")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(ZoneId.class, "systemDefault")
        .orShould()
        .callMethod(UUID.class, "randomUUID")
        .check(CLASSES);
  }

  @Test
  void theApiShowsOnlyItsOwnAndTheJdksTypes() {
    List<String> leaks = new ArrayList<>();
    for (JavaClass type : CLASSES) {
      if (isApi(type) && !type.getSimpleName().equals("HadoopStores")) {
        for (JavaMember member : type.getMembers()) {
          if (member.getModifiers().contains(JavaModifier.PUBLIC)
              || member.getModifiers().contains(JavaModifier.PROTECTED)) {
            member.getAllInvolvedRawTypes().stream()
                .map(JavaClass::getBaseComponentType)
                .filter(
                    shown ->
                        !shown.isPrimitive()
                            && !shown.getName().startsWith("java.")
                            && !isApi(shown))
                .forEach(shown -> leaks.add(member.getFullName() + " shows " + shown.getName()));
          }
        }
      }
    }
    assertThat(leaks).isEmpty();
  }

  private static boolean isApi(JavaClass type) {
    return type.getName().startsWith("dev.tidelog.")
        && !type.getName().contains(".internal.")
        && type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }
}
