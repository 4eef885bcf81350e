package dev.tidelog.cli.writing;

import dev.tidelog.Snapshot;
import dev.tidelog.cli.frame.KeyValues;
import dev.tidelog.cli.frame.NameList;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that define a new table. */
final class DefinitionOptions {
  private static final Pattern TIME_PARTITION =
      Pattern.compile("(?i)(hour|day|month|year)\\s*\\(\\s*`?(.+?)`?\\s*\\)");

  @Option(
      names = "--schema",
      paramLabel = "COLUMNS",
      description = "A new table's columns, such as 'id long not null, at timestamp'.")
  private @Nullable String schema;

  @Option(
      names = "--partition-by",
      paramLabel = "COLUMN",
      description = "A column, or hour(c), day(c), month(c) or year(c) in UTC. Repeatable.")
  private List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--cluster-by",
      paramLabel = "COLUMN",
      description = "A column by which engines that cluster should order the rows. Repeatable.")
  private List<String> clusterBy = new ArrayList<>();

  @Option(names = "--property", paramLabel = "K=V", description = "A table property. Repeatable.")
  private List<String> properties = new ArrayList<>();

  Optional<Schema> schema() {
    return Optional.ofNullable(schema).map(Schema::parse);
  }

  TableDefinition definition(Schema columns) {
    return new TableDefinition(
        columns,
        NameList.split(partitionBy, columns.names()),
        NameList.split(clusterBy, columns.names()),
        KeyValues.parse("--property", properties));
  }

  /**
   * Refuses options that contradict an existing table. A script may repeat ones that agree with it.
   */
  void requireTrueOf(Snapshot table) {
    TableDefinition asked = definition(table.schema());
    List<String> partitions =
        asked.partitioning().stream().map(DefinitionOptions::partitionColumn).toList();
    if (!partitions.isEmpty()
        && !String.join(", ", partitions)
            .equalsIgnoreCase(String.join(", ", table.partitionColumns()))) {
      throw CommandErrors.invalid(
          "The table exists, and is partitioned by %s, not by %s. Leave out --partition-by, or use overwrite --replace-schema."
              .formatted(table.partitionColumns(), asked.partitioning()));
    }
    if (!clusterBy.isEmpty() && !table.features().contains("clustering")) {
      throw CommandErrors.invalid(
          "The table exists, and is not clustered. Leave out --cluster-by, or use overwrite --replace-schema.");
    }
    for (Field field : schema().map(Schema::fields).orElse(List.of())) {
      int at = table.schema().indexOf(field.name());
      if (at < 0
          || !table
              .schema()
              .field(at)
              .type()
              .toString()
              .equalsIgnoreCase(field.type().toString())) {
        throw CommandErrors.invalid(
            "The table exists, and has no column '%s'. Leave out --schema, or use overwrite --replace-schema."
                .formatted(field));
      }
    }
    asked
        .properties()
        .forEach(
            (key, value) -> {
              if (!value.equals(table.properties().get(key))) {
                throw CommandErrors.invalid(
                    "The table exists, and its property %s is not %s. Leave out --property, or change it with 'tidelog set'."
                        .formatted(Printable.quoted(key), Printable.quoted(value)));
              }
            });
  }

  private static String partitionColumn(String partition) {
    Matcher time = TIME_PARTITION.matcher(partition);
    return time.matches() ? time.group(2) + "_" + time.group(1) : partition;
  }
}
