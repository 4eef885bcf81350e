package dev.tidelog.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs after packaging, with only Flink on the class path, as on a cluster. */
@Timeout(120)
class ShadedJarIT {
  private final Path jar = Path.of(System.getProperty("tidelog.jar"));

  @TempDir Path folder;

  @Test
  void theJarAloneWritesUpsertsAndReads() throws Exception {
    assertThatThrownBy(() -> Class.forName("dev.tidelog.Table"))
        .isInstanceOf(ClassNotFoundException.class);
    TableEnvironment sql = TableEnvironment.create(Cluster.configuration());
    sql.executeSql("ADD JAR '%s'".formatted(jar));
    sql.executeSql(
        """
        CREATE TABLE t (id BIGINT PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ('connector' = 'tidelog', 'path' = '%s',
        'property.delta.enableDeletionVectors' = 'true', 'property.delta.checkpointInterval' = '1', 'property.delta.constraints.positive' = 'n > 0')"""
            .formatted(folder));
    sql.executeSql(
        "CREATE TABLE numbers (id BIGINT PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '10000', 'rows-per-second' = '1000000')");
    sql.executeSql("INSERT INTO t SELECT id, 1 FROM numbers").await();
    sql.executeSql("INSERT INTO t SELECT id, 5 FROM numbers WHERE id < 8").await();
    try (var rows = sql.executeSql("SELECT id, n FROM t WHERE id BETWEEN 7 AND 8").collect()) {
      assertThat(rows)
          .toIterable()
          .map(Object::toString)
          .containsExactlyInAnyOrder("+I[7, 5]", "+I[8, 1]");
    }
  }

  @Test
  void noClassCanClashWithTheClustersOwn() throws IOException {
    try (ZipFile contents = new ZipFile(jar.toFile())) {
      assertThat(contents.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .contains("dev/tidelog/Table.class")
          .filteredOn(
              name ->
                  !name.startsWith("dev/tidelog/") && !name.startsWith("com/github/luben/zstd/"))
          .isEmpty();
    }
  }
}
