package dev.tidelog.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Envelope;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Schema;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A share of a scan, with all that it takes to read it without the log.
 *
 * @param table only its schema and partition columns count
 */
public record FileSplit(
    URI location,
    Metadata table,
    ColumnMapping mapping,
    Schema output,
    @Nullable Filter filter,
    List<Piece> pieces) {
  private static final String KIND = "split";

  /**
   * The row groups of a file from {@code firstGroup} to before {@code endGroup}, and about how many
   * bytes they take.
   */
  public record Piece(AddFile file, int firstGroup, int endGroup, long bytes) {
    public static Piece whole(AddFile file) {
      return new Piece(file, 0, Integer.MAX_VALUE, file.size());
    }
  }

  /** Opens the table's store, which stays open until the batches are closed. */
  public ColumnBatches batches(Environment environment) {
    ScanShape shape = ScanShape.of(table, mapping, output, filter);
    TableRoot root = new TableRoot(location, environment);
    Stream<FileRead> reads =
        pieces.stream()
            .map(
                piece ->
                    FileRead.of(piece.file(), Map.of())
                        .ofGroups(piece.firstGroup(), piece.endGroup()));
    return ScanBatches.open(root, shape, reads.onClose(root::close), Long.MAX_VALUE);
  }

  public byte[] toBytes() {
    JsonObject json =
        JsonObject.EMPTY
            .with("location", location.toString())
            .with("tableSchema", table.schemaString().json())
            .with("partitionColumns", JsonValue.ofTexts(table.partitionColumns()))
            .with("columnMapping", mapping.name())
            .with("schema", output.toJson())
            .with("filter", filter == null ? null : FilterJson.write(filter));
    return Envelope.seal(
        KIND,
        json.with("pieces", new JsonValue.Array(pieces.stream().map(FileSplit::write).toList())));
  }

  public static FileSplit fromBytes(byte[] bytes) {
    return Envelope.open(
        KIND,
        bytes,
        json -> {
          JsonValue filter = json.get("filter");
          Metadata table =
              Metadata.of(
                  "",
                  Schema.fromJson(Envelope.text(json, "tableSchema")),
                  json.texts("partitionColumns"),
                  Map.of(),
                  0);
          return new FileSplit(
              URI.create(Envelope.text(json, "location")),
              table,
              ColumnMapping.valueOf(Envelope.text(json, "columnMapping")),
              Schema.fromJson(Envelope.text(json, "schema")),
              filter == null ? null : FilterJson.read(filter),
              ((JsonValue.Array) requireNonNull(json.get("pieces")))
                  .items().stream().map(piece -> read((JsonObject) piece)).toList());
        });
  }

  private static JsonValue write(Piece piece) {
    return JsonObject.EMPTY
        .with("file", Envelope.lines(List.of(piece.file().withStats(null))))
        .with("firstGroup", (long) piece.firstGroup())
        .with("endGroup", (long) piece.endGroup())
        .with("bytes", piece.bytes());
  }

  private static Piece read(JsonObject json) {
    return new Piece(
        Envelope.actions(json, "file", AddFile.class).get(0),
        Math.toIntExact(Envelope.number(json, "firstGroup")),
        Math.toIntExact(Envelope.number(json, "endGroup")),
        Envelope.number(json, "bytes"));
  }
}
