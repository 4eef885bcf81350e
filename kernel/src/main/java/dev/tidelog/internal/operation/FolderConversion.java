package dev.tidelog.internal.operation;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.definition.Definitions;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.parquet.ArrowDurations;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.reachability.ForeignFiles;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.ParallelTasks;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Entry;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The first commit of a table made from a folder of Parquet files, which stay as they are. */
final class FolderConversion {
  private static final int FILES_AT_ONCE = 16;
  private static final int NAMES_SHOWN = 5;
  private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

  /** Where one of these stands, a log says which files count, and the others hold stale rows. */
  private static final Map<String, String> OTHER_LOGS =
      Map.of(
          TableRoot.RECORDS,
          "a table or replica that has no log",
          "_spark_metadata",
          "the output of a Spark stream",
          ".hoodie",
          "a Hudi table");

  private final TableRoot root;
  private final Schema partitions;

  private FolderConversion(TableRoot root, Schema partitions) {
    this.root = root;
    this.partitions = partitions;
  }

  static PreparedChange plan(TableRoot root, Schema partitions) {
    return new FolderConversion(root, partitions).plan();
  }

  private PreparedChange plan() {
    requireNoOtherLog();
    List<Entry> listed = ForeignFiles.toConvert(root);
    List<Entry> files = parquetAmong(listed);
    files.forEach(file -> PartitionFolders.values(file.path(), partitions));
    // Vacuum spares the files that are older than the table and that its log never named.
    Instant created =
        Stream.concat(
                Stream.of(root.environment().clock().instant()),
                listed.stream().map(file -> file.modified().plusMillis(1)))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Schema stored = storedColumns(files);
    Schema columns =
        new Schema(Stream.concat(stored.fields().stream(), partitions.fields().stream()).toList());
    TargetTable table =
        Definitions.convert(
            root, new TableDefinition(columns, partitions.names(), List.of(), Map.of()), created);
    FileLayout layout = FileLayout.data(table, List.of());
    List<AddFile> added = each(files, file -> add(file, stored, layout));
    List<Action> actions = table.actionsAfter(null);
    actions.addAll(added);
    Map<String, String> parameters =
        new TreeMap<>(
            Map.of(
                "numFiles",
                Integer.toString(added.size()),
                "partitionedBy",
                JsonValue.ofTexts(partitions.names()).toJson(),
                "collectStats",
                "true",
                "sourceFormat",
                "parquet"));
    long rows = added.stream().mapToLong(file -> file.numRecords().orElseThrow()).sum();
    return new PreparedChange(Change.of("CONVERT", actions).withParameters(parameters), rows, 0);
  }

  private void requireNoOtherLog() {
    for (Entry entry : root.list("")) {
      if (OTHER_LOGS.containsKey(entry.name())) {
        throw staleRows("holds " + entry.name() + ", so it is " + OTHER_LOGS.get(entry.name()));
      }
    }
    URI folder = URI.create(root.store().root().toString().replaceFirst("/*$", "/"));
    while (folder.getPath().matches("(?s).*/[^/]+=[^/]*/")) {
      folder = URI.create(folder.toString().replaceFirst("[^/]+/$", ""));
      try (TableRoot above = new TableRoot(folder, root.environment())) {
        if (!above.list(TableRoot.LOG).isEmpty()) {
          throw staleRows("is a partition of the table " + above);
        }
      }
    }
  }

  private TidelogException staleRows(String reason) {
    return new TidelogException(
        ErrorCode.UNSAFE_OPERATION,
        root
            + " "
            + reason
            + ", and its files may hold rows that were deleted or never committed. Nothing was changed. Export its rows, and append them to a new table.");
  }

  /**
   * Hive gives its files no extension. One that is named Parquet must be, or rows would go missing.
   */
  private List<Entry> parquetAmong(List<Entry> listed) {
    List<Boolean> isParquet =
        each(
            listed,
            file ->
                file.size() > 0
                    && (file.name().toLowerCase(Locale.ROOT).endsWith(".parquet")
                        || Arrays.equals(
                            MAGIC, root.readStart(file.path(), MAGIC.length).orElse(MAGIC))));
    List<Entry> files = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (int i = 0; i < listed.size(); i++) {
      if (isParquet.get(i)) {
        files.add(listed.get(i));
      } else {
        others.add(listed.get(i).path());
      }
    }
    if (files.isEmpty()) {
      throw Refusals.invalid(
          "%s holds no Parquet file to convert. Check the path, or append other kinds of file to a new table.",
          root);
    } else if (!others.isEmpty()) {
      Warnings.warn(
          "Not Parquet, and so no part of the table: %s%s. Tidelog's vacuum keeps such a file until it is changed, but another engine's deletes it. Move it elsewhere."
              .formatted(
                  String.join(", ", others.subList(0, Math.min(NAMES_SHOWN, others.size()))),
                  others.size() > NAMES_SHOWN
                      ? " and " + (others.size() - NAMES_SHOWN) + " more"
                      : ""));
    }
    return files;
  }

  /** Returns the columns of all files, apart from the partitions, whose values the folders give. */
  private Schema storedColumns(List<Entry> files) {
    Map<Schema, Schema> distinct = new ConcurrentHashMap<>();
    List<Schema> schemas =
        each(files, file -> distinct.computeIfAbsent(columnsOf(file), first -> first));
    Schema all = Schema.of();
    for (int i = 0; i < files.size(); i++) {
      all = (Schema) union(all, schemas.get(i), "", files.get(i));
    }
    return SchemaFields.mapFields(
        all,
        field -> field.type() == PrimitiveType.VOID ? field.withType(PrimitiveType.STRING) : field);
  }

  private Schema columnsOf(Entry file) {
    try (ParquetReader reader = open(file)) {
      Optional<String> unfit = reader.columnNeedingRewrite();
      if (unfit.isPresent()) {
        throw needsRewrite(file, unfit.get() + ", for which Delta has no type");
      }
      Schema columns = reader.schema();
      for (Field field : SchemaFields.allFields(columns)) {
        if (field.metadata().keys().contains(ArrowDurations.UNIT)) {
          throw needsRewrite(
              file, "the column " + field.name() + " holds durations, which would lose their unit");
        }
      }
      return new Schema(
          columns.fields().stream()
              .filter(field -> partitions.indexOf(field.name()) < 0)
              .map(
                  field ->
                      reader.isUntyped(field.name()) ? field.withType(PrimitiveType.VOID) : field)
              .toList());
    }
  }

  /** Files may lack columns. Not every engine reads a column that differs in any other way. */
  private DataType union(DataType earlier, DataType own, String path, Entry file) {
    if (earlier.equals(own) || own == PrimitiveType.VOID) {
      return earlier;
    } else if (earlier == PrimitiveType.VOID) {
      return own;
    } else if (earlier instanceof ArrayType first && own instanceof ArrayType second) {
      return ArrayType.of(union(first.element(), second.element(), path, file));
    } else if (earlier instanceof MapType first && own instanceof MapType second) {
      return MapType.of(
          union(first.key(), second.key(), path, file),
          union(first.value(), second.value(), path, file));
    } else if (earlier instanceof Schema first && own instanceof Schema second) {
      List<Field> fields = new ArrayList<>(first.fields());
      for (Field field : second.fields()) {
        int at = first.indexOf(field.name());
        String inner = path.isEmpty() ? field.name() : path + "." + field.name();
        if (at < 0) {
          fields.add(field);
        } else if (first.field(at).name().equals(field.name())) {
          fields.set(at, field.withType(union(first.field(at).type(), field.type(), inner, file)));
        } else {
          throw needsRewrite(
              file,
              "the column "
                  + inner
                  + " is spelled "
                  + first.field(at).name()
                  + " in an earlier file");
        }
      }
      return new Schema(fields);
    }
    throw needsRewrite(
        file, "the column %s is %s, but %s in an earlier file".formatted(path, own, earlier));
  }

  private TidelogException needsRewrite(Entry file, String reason) {
    return Refusals.invalid(
        "In %s, %s. Nothing was changed. Append the folder to a new table, which rewrites the files.",
        root.describe(file.path()), reason);
  }

  private AddFile add(Entry file, Schema stored, FileLayout layout) {
    try (ParquetReader reader = open(file)) {
      return AddFile.of(
          LogPaths.encode(file.path()),
          layout.partitionValues(PartitionFolders.values(file.path(), partitions)),
          file.size(),
          file.modified().toEpochMilli(),
          layout.statisticsOf(reader.rowCount(), FileStatistics.of(reader, stored)),
          null);
    }
  }

  private ParquetReader open(Entry file) {
    FileErrors errors = new FileErrors(root.describe(file.path()), ErrorCode.INVALID_INPUT);
    return ParquetReader.open(
        root.openRanges(file.path(), file.size()).orElseThrow(errors::missing),
        file.size(),
        errors);
  }

  private <T> List<T> each(List<Entry> files, Function<Entry, T> work) {
    return ParallelTasks.all(root.environment().workers(), files, FILES_AT_ONCE, work);
  }
}
