package dev.tidelog.internal.ingest;

import dev.tidelog.internal.ingest.source.BlockPass;
import dev.tidelog.internal.ingest.source.Cells;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.RecordCursor;
import dev.tidelog.internal.ingest.source.TextSource;
import dev.tidelog.internal.ingest.spelling.BadValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows the values of a text file to their columns' profiles: block by block, and then any rest by
 * record.
 */
final class TextSurvey {
  /** A record, and the line on which it starts. */
  record Line(long number, List<@Nullable Object> values) {}

  private record Digests(Cells cells, List<ColumnDigest> columns) {}

  /** A block's column, and its position in the file. */
  private record Placed(int position, ColumnDigest digest) {}

  private final InputFile file;
  private final TextSource source;
  private final ColumnProfile profile;

  /** The names as the file has them, and then with one made up for each that is empty. */
  final List<String> written = new ArrayList<>();

  final List<String> names = new ArrayList<>();
  final List<ColumnProfile> columns = new ArrayList<>();
  private final Map<String, Integer> keys = new HashMap<>();

  /** The columns of a CSV file that no later value can tell anything about. Workers read this. */
  private final Set<Integer> ignored = ConcurrentHashMap.newKeySet();

  /** The first and the last record. */
  @Nullable Line first;

  @Nullable Line last;

  /** Reads the whole file. */
  TextSurvey(InputFile file, TextSource source, ColumnProfile profile) {
    this.file = file;
    this.source = source;
    this.profile = profile;
    try (BlockPass<Digests> blocks = new BlockPass<>(source, this::digest)) {
      while (blocks.next(this::observe) != null) {}
      try (RecordCursor records = blocks.rest(written)) {
        observe(records);
      }
    }
  }

  private Digests digest(Cells cells) {
    return new Digests(
        cells,
        IntStream.range(0, cells.names().size())
            .mapToObj(
                i -> new ColumnDigest(cells, i, source.isJson(), file.options, ignored.contains(i)))
            .toList());
  }

  /** Returns null, having observed nothing, if the block is left to the plain path. */
  private @Nullable Cells observe(Digests block) {
    Cells cells = block.cells();
    List<String> added =
        source.isJson()
            ? cells.names().stream().filter(key -> !keys.containsKey(key)).toList()
            : cells.names().subList(written.size(), cells.names().size());
    if (written.size() + added.size() > TextSource.MAX_COLUMNS
        || !profile.shared.hasRoomFor(added.size())) {
      return null;
    }
    added.forEach(key -> keys.put(key, keys.size()));
    written.addAll(added);
    addColumns();
    List<Placed> shown = new ArrayList<>();
    for (int i = 0; i < block.columns().size(); i++) {
      int position = source.isJson() ? Objects.requireNonNull(keys.get(cells.names().get(i))) : i;
      if (!block.columns().get(i).isIgnoredBy(columns.get(position))) {
        shown.add(new Placed(position, block.columns().get(i)));
      } else if (!source.isJson()) {
        ignored.add(i);
      }
    }
    shown.sort(Comparator.comparingInt(Placed::position));
    show(cells, shown);
    if (cells.rows() > 0) {
      int end = cells.rows() - 1;
      remember(cells.line(0), cells.values(0));
      remember(cells.line(end), cells.values(end));
    }
    return cells;
  }

  /** Goes row by row, so that the first fault of the file is the one that is reported. */
  private void show(Cells cells, List<Placed> shown) {
    for (int row = 0; row < cells.rows(); ) {
      int next = cells.rows();
      for (Placed column : shown) {
        if (column.digest().nextRow() == row) {
          column.digest().countInto(columns.get(column.position()));
          observe(column.position(), column.digest().take(), cells.line(row));
        }
        next = Math.min(next, column.digest().nextRow());
      }
      row = next;
    }
    shown.forEach(column -> column.digest().countInto(columns.get(column.position())));
  }

  private void observe(RecordCursor records) {
    for (@Nullable Object[] values = records.next(); values != null; values = records.next()) {
      try {
        addColumns(records);
      } catch (BadValue reason) {
        throw new BadField(names.get(names.size() - 1), null, reason).atLine(file, records.line());
      }
      for (int i = 0; i < values.length; i++) {
        observe(i, values[i], records.line());
      }
      remember(records.line(), values);
    }
    addColumns(records);
  }

  private void observe(int column, @Nullable Object value, long line) {
    try {
      columns.get(column).observe(value, line);
    } catch (BadValue reason) {
      throw new BadField(names.get(column), value, reason).atLine(file, line);
    }
  }

  private void remember(long line, @Nullable Object[] values) {
    last = new Line(line, Arrays.asList(values));
    first = first == null ? last : first;
  }

  private void addColumns(RecordCursor records) {
    if (records.names().size() > written.size()) {
      written.addAll(records.names().subList(written.size(), records.names().size()));
      addColumns();
    }
  }

  private void addColumns() {
    while (names.size() < written.size()) {
      String name = written.get(names.size());
      if (name.isEmpty()) {
        name = "column" + (names.size() + 1);
        while (written.stream().anyMatch(name::equalsIgnoreCase)) {
          name += "x";
        }
      }
      names.add(name);
      columns.add(profile.member(name));
    }
  }
}
