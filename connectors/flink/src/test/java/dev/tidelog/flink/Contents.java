package dev.tidelog.flink;

import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import java.util.List;

/** What a table holds, in a form to compare. */
final class Contents {
  private Contents() {}

  static List<String> lines(Table table) {
    return lines(table.latest());
  }

  static List<String> lines(Snapshot snapshot) {
    return snapshot.scan().rows().toList().stream().map(Row::toString).sorted().toList();
  }

  static long count(Table table) {
    return table.latest().scan().select(List.of()).rows().toList().size();
  }
}
