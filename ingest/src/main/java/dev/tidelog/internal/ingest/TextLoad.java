package dev.tidelog.internal.ingest;

import dev.tidelog.ColumnBuilder;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.internal.ingest.source.BlockPass;
import dev.tidelog.internal.ingest.source.Cells;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.RecordCursor;
import dev.tidelog.internal.ingest.source.TextSource;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Converts a surveyed text file to batches: one for each block, and then any rest record by record.
 */
final class TextLoad {
  /** A block, with the columns that a worker has converted. */
  @SuppressWarnings("ArrayRecordComponent") // The array is filled in two steps.
  private record Converted(Cells cells, @Nullable ColumnVector[] columns) {}

  private final InputFile file;
  private final boolean json;
  private final List<String> written;
  private final Schema schema;

  /** For each of the file's columns, where it goes. */
  private final List<Optional<ColumnConverter.Member>> members;

  private final Map<String, Integer> keys = new HashMap<>();
  private final BlockPass<Converted> blocks;
  private @Nullable RecordCursor records;
  private int lastSize = 16;

  TextLoad(
      InputFile file, TextSource source, TextSurvey survey, Schema schema, ColumnConverter rows) {
    this.file = file;
    this.json = source.isJson();
    this.written = survey.written;
    this.schema = schema;
    this.members = survey.names.stream().map(rows::member).toList();
    written.forEach(key -> keys.put(key, keys.size()));
    this.blocks = new BlockPass<>(source, this::scalarColumns);
  }

  /** Returns null at the end. */
  @Nullable ColumnBatch next() {
    if (records == null) {
      ColumnBatch batch = blocks.next(this::complete);
      if (batch != null) {
        return batch;
      }
      records = blocks.rest(written);
    }
    return batchOf(records);
  }

  void close() {
    blocks.close();
    if (records != null) {
      records.close();
    }
  }

  private @Nullable Converted scalarColumns(Cells cells) {
    Converted block = new Converted(cells, new ColumnVector[schema.size()]);
    return convert(block, type -> !TypeUnion.isNested(type)) ? block : null;
  }

  /**
   * Nested columns are converted here, in the file's order, since their converters learn as they
   * go.
   */
  private @Nullable ColumnBatch complete(Converted block) {
    if (!convert(block, TypeUnion::isNested)) {
      return null;
    }
    int rows = block.cells().rows();
    ColumnVector[] columns = new ColumnVector[schema.size()];
    for (int i = 0; i < columns.length; i++) {
      ColumnVector converted = block.columns()[i];
      if (converted == null && !schema.field(i).nullable()) {
        return null;
      }
      columns[i] = converted != null ? converted : nulls(rows);
    }
    return ColumnBatch.of(schema, rows, columns);
  }

  private static ColumnVector nulls(int rows) {
    return ColumnBuilder.of(PrimitiveType.VOID, 1).addNull().build().select(new int[rows]);
  }

  /**
   * Returns false for a refused value, a key that the survey did not see, or two columns that fill
   * one.
   */
  private boolean convert(Converted block, Predicate<DataType> types) {
    List<String> names = block.cells().names();
    for (int i = 0; i < names.size(); i++) {
      int position = json ? keys.getOrDefault(names.get(i), -1) : i;
      if (position < 0) {
        return false;
      }
      ColumnConverter.Member member = members.get(position).orElse(null);
      if (member != null && types.test(member.converter().field.type())) {
        ColumnVector column =
            CellConverter.convert(block.cells(), block.cells().column(i), member.converter());
        if (column == null || block.columns()[member.position()] != null) {
          return false;
        }
        block.columns()[member.position()] = column;
      }
    }
    return true;
  }

  private @Nullable ColumnBatch batchOf(RecordCursor rest) {
    RowBuffer rows = new RowBuffer(schema, new ColumnVector[schema.size()], lastSize);
    for (@Nullable Object[] record; !rows.isFull() && (record = rest.next()) != null; ) {
      if (record.length > members.size()) {
        throw file.refusal(
            rest.line(), "the file changed while it was read. Load it when it is complete.");
      }
      @Nullable Object[] values = new Object[schema.size()];
      try {
        for (int i = 0; i < record.length; i++) {
          if (members.get(i).isPresent()) {
            ColumnConverter.place(members.get(i).orElseThrow(), record[i], values);
          }
        }
        rows.add(values);
      } catch (BadField bad) {
        throw bad.atLine(file, rest.line());
      }
    }
    lastSize = rows.size();
    return rows.size() == 0 ? null : rows.build();
  }
}
