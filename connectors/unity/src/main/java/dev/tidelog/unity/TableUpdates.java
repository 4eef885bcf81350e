package dev.tidelog.unity;

import static java.util.Objects.requireNonNull;

import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A proposed commit in the API's terms, with each change that the catalog keeps its own record of.
 */
final class TableUpdates {
  private static final String TABLE_ID = "io.unitycatalog.tableId";

  /** The server refuses any other domain. */
  private static final Set<String> DOMAINS = Set.of("delta.clustering", "delta.rowTracking");

  private final CatalogTable.Proposal proposal;
  private final JsonObject before;
  private final JsonObject after;
  private final JsonObject protocol;
  private final Map<String, JsonValue> domains = new TreeMap<>();
  private final List<String> removedDomains = new ArrayList<>();

  TableUpdates(CatalogTable.Proposal proposal) {
    this.proposal = proposal;
    List<JsonObject> actions = proposal.tableActions().stream().map(TableUpdates::parse).toList();
    this.before =
        proposal
            .previousMetadata()
            .map(line -> parse(line).object("metaData"))
            .orElse(JsonObject.EMPTY);
    this.after = all(actions, "metaData").findFirst().orElse(before);
    this.protocol = all(actions, "protocol").findFirst().orElse(JsonObject.EMPTY);
    for (JsonObject domain : all(actions, "domainMetadata").toList()) {
      String name = String.valueOf(domain.text("domain"));
      if (DOMAINS.contains(name) && domain.flag("removed", false)) {
        removedDomains.add(name);
      } else if (DOMAINS.contains(name)) {
        JsonObject configuration = parse(requireNonNull(domain.text("configuration")));
        // Delta's engines write the domain's name into its own configuration too.
        domains.put(name, configuration.with("domainName", (JsonValue) null));
      }
    }
  }

  /** Returns the body of the request that gives a reserved table its name. */
  JsonObject creation(String name, String location) {
    return JsonObject.EMPTY
        .with("name", name)
        .with("table-type", "MANAGED")
        .with("location", location)
        .with("comment", after.text("description"))
        .with("columns", columns())
        .with("partition-columns", JsonValue.ofTexts(after.texts("partitionColumns")))
        .with("properties", after.object("configuration"))
        .with("protocol", protocol())
        .with("domain-metadata", domains.isEmpty() ? null : new JsonObject(domains))
        .with("last-commit-timestamp-ms", proposal.timestamp().toEpochMilli());
  }

  /**
   * Returns the actions of the request that ratifies the commit. The server applies all or none.
   */
  List<JsonValue> commit() {
    List<JsonValue> updates = new ArrayList<>();
    updates.add(
        action("add-commit")
            .with(
                "commit",
                JsonObject.EMPTY
                    .with("version", proposal.version())
                    .with("timestamp", proposal.timestamp().toEpochMilli())
                    .with("file-name", proposal.file().name())
                    .with("file-size", proposal.file().size())
                    .with(
                        "file-modification-timestamp", proposal.file().modified().toEpochMilli())));
    if (!protocol.members().isEmpty()) {
      updates.add(action("set-protocol").with("protocol", protocol()));
    }
    if (differs("schemaString")) {
      updates.add(action("set-columns").with("columns", columns()));
    }
    if (differs("partitionColumns")) {
      updates.add(
          action("set-partition-columns")
              .with("partition-columns", JsonValue.ofTexts(after.texts("partitionColumns"))));
    }
    if (differs("description")) {
      updates.add(
          action("set-table-comment")
              .with("comment", Objects.requireNonNullElse(after.text("description"), "")));
    }
    addProperties(updates);
    if (!domains.isEmpty()) {
      updates.add(action("set-domain-metadata").with("updates", new JsonObject(domains)));
    }
    if (!removedDomains.isEmpty()) {
      updates.add(
          action("remove-domain-metadata").with("domains", JsonValue.ofTexts(removedDomains)));
    }
    return updates;
  }

  private void addProperties(List<JsonValue> updates) {
    Map<String, String> old = before.object("configuration").asTexts();
    Map<String, String> now = after.object("configuration").asTexts();
    if (!Objects.equals(old.get(TABLE_ID), now.get(TABLE_ID))) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The property " + TABLE_ID + " ties the table to its catalog. Leave it as it is.");
    }
    Map<String, String> set = new TreeMap<>(now);
    set.entrySet().removeAll(old.entrySet());
    if (!set.isEmpty()) {
      updates.add(action("set-properties").with("updates", JsonObject.ofTexts(set)));
    }
    List<String> removed = old.keySet().stream().filter(key -> !now.containsKey(key)).toList();
    if (!removed.isEmpty()) {
      updates.add(action("remove-properties").with("removals", JsonValue.ofTexts(removed)));
    }
  }

  static JsonObject action(String name) {
    return JsonObject.EMPTY.with("action", name);
  }

  private boolean differs(String member) {
    return !Objects.equals(before.get(member), after.get(member));
  }

  private JsonValue protocol() {
    return hyphenated(protocol);
  }

  private JsonValue columns() {
    return hyphenated(parse(requireNonNull(after.text("schemaString"))));
  }

  /**
   * The API spells {@code elementType} as {@code element-type}. A column's metadata is the user's.
   */
  private static JsonValue hyphenated(JsonValue value) {
    if (value instanceof JsonValue.Array array) {
      return new JsonValue.Array(array.items().stream().map(TableUpdates::hyphenated).toList());
    } else if (value instanceof JsonObject object) {
      Map<String, JsonValue> members = new LinkedHashMap<>();
      object
          .members()
          .forEach(
              (key, member) ->
                  members.put(
                      key.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT),
                      key.equals("metadata") ? member : hyphenated(member)));
      return new JsonObject(members);
    }
    return value;
  }

  private static Stream<JsonObject> all(List<JsonObject> actions, String kind) {
    return actions.stream()
        .filter(action -> action.get(kind) != null)
        .map(action -> action.object(kind));
  }

  private static JsonObject parse(String json) {
    try {
      return Json.parseObject(json);
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The commit holds metadata that is not JSON (" + Json.reason(e) + "). Correct it.",
          e);
    }
  }
}
