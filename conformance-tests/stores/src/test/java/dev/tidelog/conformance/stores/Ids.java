package dev.tidelog.conformance.stores;

import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows of a table with one number in each, partitioned by a name that needs escaping. */
final class Ids {
  static final Schema SCHEMA = Schema.parse("id long, place string");
  static final TableDefinition TABLE = TableDefinition.of(SCHEMA).partitionedBy("place");

  private Ids() {}

  static Rows row(long id) {
    return Rows.of(SCHEMA, List.of(Row.of(SCHEMA, id, "Tromsø 100%+a:b=" + id % 2)));
  }

  static List<Long> in(Snapshot snapshot) {
    List<Long> ids = new ArrayList<>();
    try (Rows rows = snapshot.scan().rows()) {
      rows.forEach(row -> ids.add(row.getLong("id")));
    }
    return ids.stream().sorted().toList();
  }

  static List<String> files(Snapshot snapshot) {
    try (Stream<DataFile> files = snapshot.scan().files()) {
      return files.map(DataFile::path).toList();
    }
  }
}
