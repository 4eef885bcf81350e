package dev.tidelog.internal.definition;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import java.io.IOException;
import java.util.List;

/** A table's clustering columns, each as a path of physical names. */
public record Clustering(List<List<String>> columns) {
  static final Clustering NONE = new Clustering(List.of());

  private static final String COLUMNS = "clusteringColumns";

  public static Clustering of(LogState state) {
    DomainMetadata domain = state.domains().get(DomainMetadata.CLUSTERING);
    if (domain == null || domain.removed()) {
      return NONE;
    }
    try {
      // The protocol's example lists plain names, and Spark writes a list for each column.
      return new Clustering(
          Json.parseObject(domain.configuration()).array(COLUMNS).stream()
              .map(
                  column -> column instanceof JsonValue.Array path ? path.items() : List.of(column))
              .map(path -> path.stream().map(JsonValue::asText).toList())
              .toList());
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.CORRUPT_LOG,
          "The domain %s of %s cannot be read: %s. Restore the commit that set it from a healthy copy."
              .formatted(DomainMetadata.CLUSTERING, state.root(), Json.reason(e)),
          e);
    }
  }

  DomainMetadata toDomain() {
    JsonValue paths = new JsonValue.Array(columns.stream().map(JsonValue::ofTexts).toList());
    return new DomainMetadata(
        DomainMetadata.CLUSTERING, JsonObject.EMPTY.with(COLUMNS, paths).toJson(), false);
  }
}
