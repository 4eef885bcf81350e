package dev.tidelog.internal.operation;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.definition.Clustering;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.IdentityColumn;
import dev.tidelog.internal.write.ParallelTasks;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the latest version hold what an earlier one held. */
public final class Restoration {
  private static final int FILES_CHECKED_AT_ONCE = 8;

  private Restoration() {}

  public static PreparedChange plan(Job job, LogState target) {
    LogState now = job.basis();
    requireInHistory(target, now);
    TargetTable destination = destination(now, target.requireReadable());
    destination.protocol().requireWritable(now.root().toString(), destination.metadata());

    LogPaths paths = now.root().paths();
    Map<String, AddFile> surplus = new LinkedHashMap<>();
    try (Stream<AddFile> files = now.files()) {
      files.forEach(file -> surplus.put(file.key(paths), file));
    }
    boolean hadRowIds = target.protocol().supports(TableFeature.ROW_TRACKING);
    List<AddFile> missing;
    try (Stream<AddFile> files = target.files()) {
      // Ids that outlived the feature belong to no numbering.
      missing =
          new ArrayList<>(
              files.map(file -> hadRowIds ? file : file.withRowIds(null, null)).toList());
    }
    List<AddFile> renumbered = new ArrayList<>();

    missing.removeIf(
        file -> {
          AddFile live = surplus.remove(file.key(paths));
          // Dropping the feature takes the ids away, and turning it on again gives out the same
          // numbers.
          if (live != null && hadRowIds && !Objects.equals(live.baseRowId(), file.baseRowId())) {
            renumbered.add(file);
          }
          return live != null;
        });
    if (!surplus.isEmpty()) {
      Removal.requireAllowed(now);
    }
    ParallelTasks.all(
        now.root().requestThreads(),
        missing,
        now.root().requestsAtOnce(FILES_CHECKED_AT_ONCE),
        file -> requirePresent(target, file));

    Job past = new Job(target, job.settings(), job.staged());
    boolean tracked = destination.protocol().supports(TableFeature.ROW_TRACKING);
    List<Action> actions = destination.actionsAfter(now);
    missing.forEach(
        file -> actions.add((tracked ? past.counted(file) : file).withDataChange(true)));
    renumbered.forEach(file -> actions.add(past.counted(file).withDataChange(false)));
    // The commit raises this to the present mark, so that no id is given out twice.
    Optional.ofNullable(target.domains().get(DomainMetadata.ROW_TRACKING))
        .filter(mark -> hadRowIds)
        .ifPresent(actions::add);
    surplus.values().forEach(file -> actions.add(file.remove(true)));
    Change change =
        Change.of("RESTORE", actions)
            .withParameters(Map.of("version", Long.toString(target.version())));
    return new PreparedChange(
        change.withReads(ReadSet.WHOLE_TABLE),
        statedRows(missing, past),
        statedRows(surplus.values(), job));
  }

  private static TargetTable destination(LogState now, LogState target) {
    if (!target.metadata().partitionColumns().isEmpty()
        && now.protocol().supports(TableFeature.CLUSTERING)) {
      throw Refusals.invalid(
          "%s is a clustered table, which cannot become partitioned as version %s was. Write that version's rows to a new table.",
          now.root(), target.version());
    }
    // The earlier files may need a feature that has been dropped since, whatever the properties.
    target.protocol().requireKnownToWriters(now.root().toString());
    Protocol protocol = now.protocol();
    for (TableFeature feature : TableFeature.values()) {
      boolean concernsOnlyTheLog =
          feature == TableFeature.CHECKPOINT_PROTECTION
              || feature == TableFeature.CATALOG_MANAGED
              || feature == TableFeature.IN_COMMIT_TIMESTAMP;
      if (!concernsOnlyTheLog && target.protocol().supports(feature)) {
        protocol = protocol.with(feature);
      }
    }
    Metadata metadata = restored(now.metadata(), target.metadata());
    // Drop the properties that the earlier protocol ignored, since today's would obey them.
    if (target.columnMapping() == ColumnMapping.NONE
        && TableFeature.COLUMN_MAPPING.isUsedBy(metadata)) {
      metadata = metadata.withProperty(TableProperties.COLUMN_MAPPING_MODE, null);
    }
    if (!target.protocol().supports(TableFeature.ROW_TRACKING)
        && TableFeature.ROW_TRACKING.isUsedBy(metadata)) {
      metadata = metadata.withProperty(TableProperties.ROW_TRACKING, null);
    }
    return new TargetTable(protocol, now.metadata(), Clustering.of(target))
        .with(withIdentityMarks(metadata, target, now));
  }

  /** Keeps how far each identity column has counted, so that no value is given out twice. */
  private static Metadata withIdentityMarks(Metadata restored, LogState target, LogState now) {
    Map<String, Long> marks = new HashMap<>();
    for (Field field : now.metadata().schema().fields()) {
      field
          .metadata()
          .number(IdentityColumn.HIGH_WATER_MARK)
          .ifPresent(mark -> marks.put(now.columnMapping().physicalName(field), mark));
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : restored.schema().fields()) {
      Long mark = marks.get(target.columnMapping().physicalName(field));
      fields.add(mark == null ? field : advanced(field, mark));
    }
    return fields.equals(restored.schema().fields())
        ? restored
        : restored.withChangedSchema(new Schema(fields));
  }

  private static Field advanced(Field field, long mark) {
    FieldMetadata metadata = field.metadata();
    long step = metadata.number("delta.identity.step").orElse(0);
    long reached =
        metadata
            .number(IdentityColumn.HIGH_WATER_MARK)
            .orElse(metadata.number("delta.identity.start").orElse(mark));
    boolean further = step > 0 ? mark >= reached : step < 0 && mark <= reached;
    return further
        ? field.withMetadata(metadata.with(IdentityColumn.HIGH_WATER_MARK, mark))
        : field;
  }

  private static void requireInHistory(LogState target, LogState now) {
    boolean sameTable =
        target.root().store().root().equals(now.root().store().root())
            && target.version() <= now.version();
    if (sameTable && target.stillHolds()) {
      return;
    } else if (sameTable && target.metadata().id().equals(now.metadata().id())) {
      throw new TidelogException(
          ErrorCode.VERSION_UNAVAILABLE,
          "Version %s of %s has left the log since its snapshot was taken. Restore a newer version."
              .formatted(target.version(), now.root()));
    }
    throw Refusals.invalid(
        "Version %s of %s is not in the history of %s. Restore a snapshot of this table.",
        target.version(), target.root(), now.root());
  }

  /** A restore may be the way out of a damaged file, so none is opened just to count its rows. */
  private static long statedRows(Collection<AddFile> files, Job job) {
    return files.stream()
        .filter(file -> file.numRecords().isPresent())
        .mapToLong(job.reader()::liveRows)
        .sum();
  }

  /** Returns the earlier metadata, with what must outlive a restore taken from the present. */
  private static Metadata restored(Metadata now, Metadata then) {
    Map<String, String> properties = new HashMap<>(then.configuration());
    properties.keySet().removeIf(Restoration::outlivesRestore);
    now.configuration()
        .forEach(
            (key, value) -> {
              if (outlivesRestore(key)) {
                properties.put(key, value);
              }
            });
    return new Metadata(
            now.id(),
            then.name(),
            then.description(),
            then.formatProvider(),
            then.formatOptions(),
            then.schemaString(),
            then.partitionColumns(),
            Map.of(),
            now.createdTime(),
            then.unknown())
        .withConfiguration(properties);
  }

  private static boolean outlivesRestore(String key) {
    return key.toLowerCase(Locale.ROOT).startsWith(TableProperties.TIDELOG_PREFIX)
        || Set.of(
                TableProperties.IN_COMMIT_TIMESTAMPS,
                TableProperties.ENABLEMENT_VERSION,
                TableProperties.ENABLEMENT_TIMESTAMP,
                ColumnMapping.MAX_FIELD_ID,
                TableProperties.CATALOG_TABLE_ID,
                TableProperties.PROTECTED_BEFORE)
            .contains(key);
  }

  private static AddFile requirePresent(LogState target, AddFile file) {
    DeletionVector vector = file.deletionVector();
    TableRoot root = target.root();
    Stream.concat(Stream.of(file.path()), vector == null ? Stream.empty() : vector.path().stream())
        .map(root.paths()::plain)
        .filter(path -> root.stat(path).isEmpty())
        .findFirst()
        .ifPresent(
            path -> {
              throw new TidelogException(
                  ErrorCode.VERSION_UNAVAILABLE,
                  "Version %s cannot be restored, since %s is gone, probably by a vacuum. Nothing was committed. Put the file back from a copy, or restore a later version."
                      .formatted(target.version(), root.describe(path)));
            });
    return file;
  }
}
