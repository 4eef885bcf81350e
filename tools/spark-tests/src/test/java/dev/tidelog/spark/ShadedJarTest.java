package dev.tidelog.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShadedJarTest {
  @TempDir Path dir;

  @Test
  void holdsNoClassOutsideItsOwnPackages() throws IOException {
    try (JarFile jar = new JarFile(Cluster.shadedJar().toFile())) {
      assertThat(
              jar.stream()
                  .map(JarEntry::getName)
                  .filter(name -> name.endsWith(".class"))
                  .filter(name -> !name.startsWith("dev/tidelog/")))
          .isEmpty();
      assertThat(jar.getEntry("dev/tidelog/shaded/jackson/core/JsonParser.class")).isNotNull();
    }
  }

  @Test
  void sparkSubmitRunsRetentionInAZone() throws IOException, InterruptedException {
    Schema schema = Schema.parse("id long, day date");
    Path location = dir.resolve("table");
    try (Table table =
        Table.create(location.toString(), TableDefinition.of(schema).partitionedBy("day"))) {
      table.append(
          List.of(
              Row.of(schema, 1L, LocalDate.of(2001, 1, 1)),
              Row.of(schema, 2L, LocalDate.of(2999, 1, 1))));
    }
    Path output = dir.resolve("output");
    Process submit =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-cp",
                Cluster.home().resolve("jars") + "/*",
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "local[1]",
                "--conf",
                "spark.ui.enabled=false",
                Cluster.shadedJar().toString(),
                "retain",
                location.toString(),
                "--count",
                "30",
                "--granularity",
                "day",
                "--timeZone",
                "Asia/Kolkata")
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(submit.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      submit.destroy();
    }
    assertThat(Files.readString(output))
        .contains("dropped: day=2001-01-01", "column: day", "T00:00:00+05:30");
    assertThat(submit.exitValue()).isZero();
    try (Table table = Table.open(location.toString())) {
      assertThat(table.latest().scan().rows().toList())
          .extracting(row -> row.getLong("id"))
          .containsExactly(2L);
    }
  }
}
