package dev.tidelog.unity;

import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One table. Every request goes by its name and asserts its id, since a name can be given again.
 */
final class UnityTable implements CatalogTable {
  private static final String STAGED = "_delta_log/_staged_commits/";
  private static final String FEATURE = "delta.feature.";

  private final DeltaApi api;
  private final TableName name;
  private final String id;
  private final String location;
  private final boolean isManaged;
  private final Map<String, String> required;

  /** True until the catalog is known to have given the name to this table. */
  private volatile boolean isReserved;

  private UnityTable(
      DeltaApi api,
      TableName name,
      @Nullable String id,
      @Nullable String location,
      boolean isManaged,
      Map<String, String> required) {
    this.api = api;
    this.name = name;
    this.id = present(id, "the table's id");
    this.location = present(location, "the location");
    this.isManaged = isManaged;
    this.required = required;
  }

  static UnityTable open(DeltaApi api, TableName name) {
    DeltaApi.Reply reply = api.repeating(name.path(), null);
    if (!reply.isOk()) {
      throw api.failure("open " + name, reply);
    }
    JsonObject table = reply.body().object("metadata");
    boolean isManaged =
        "supported".equals(table.object("properties").text(FEATURE + "catalogManaged"));
    return new UnityTable(
        api, name, table.text("table-uuid"), table.text("location"), isManaged, Map.of());
  }

  static UnityTable reserve(DeltaApi api, TableName name) {
    // A repeat only leaves an empty location behind.
    DeltaApi.Reply reply =
        api.repeating(
            name.schemaPath() + "/staging-tables", JsonObject.EMPTY.with("name", name.table()));
    if (!reply.isOk()) {
      throw api.failure("create " + name, reply);
    }
    JsonObject staging = reply.body();
    Map<String, String> required = new TreeMap<>(staging.object("required-properties").asTexts());
    staging
        .object("required-protocol")
        .texts("writer-features")
        .forEach(feature -> required.put(FEATURE + feature, "supported"));
    UnityTable table =
        new UnityTable(
            api,
            name,
            staging.text("table-id"),
            staging.text("location"),
            true,
            Map.copyOf(required));
    table.isReserved = true;
    return table;
  }

  /** Hadoop's connector for S3 goes by another scheme than the catalog does. */
  @Override
  public String location() {
    return location.replaceFirst("^s3://", "s3a://");
  }

  @Override
  public boolean isManaged() {
    return isManaged;
  }

  @Override
  public Map<String, String> requiredProperties() {
    return required;
  }

  @Override
  public Ratified ratified() {
    DeltaApi.Reply reply = api.repeating(name.path(), null);
    if (isReserved && reply.errorType().equals("NoSuchTableException")) {
      return new Ratified(-1, Map.of());
    } else if (!reply.isOk()) {
      throw api.failure("read " + name, reply);
    } else if (!id.equals(
        present(reply.body().object("metadata").text("table-uuid"), "the table's id"))) {
      throw isReserved
          ? new TidelogException(
              ErrorCode.TABLE_EXISTS,
              "There is already a table "
                  + name
                  + " in "
                  + api
                  + ". Open it, or choose another name.")
          : new TidelogException(
              ErrorCode.TABLE_REPLACED,
              name
                  + " in "
                  + api
                  + " is another table than the one that was opened. Open it again.");
    }
    isReserved = false;
    Map<Long, Entry> staged = new HashMap<>();
    for (JsonValue item : reply.body().array("commits")) {
      JsonObject commit = item instanceof JsonObject object ? object : JsonObject.EMPTY;
      staged.put(
          present(commit.number("version"), "a commit's version"),
          new Entry(
              STAGED + present(commit.text("file-name"), "a commit's file"),
              Entry.Kind.FILE,
              present(commit.number("file-size"), "a commit's size"),
              Instant.ofEpochMilli(
                  present(commit.number("file-modification-timestamp"), "a commit's file time"))));
    }
    return new Ratified(
        present(reply.body().number("latest-table-version"), "the latest version"), staged);
  }

  @Override
  public boolean ratify(Proposal proposal) {
    TableUpdates updates = new TableUpdates(proposal);
    DeltaApi.Reply reply =
        proposal.version() == 0
            ? api.once(name.schemaPath() + "/tables", updates.creation(name.table(), location))
            : api.once(name.path(), update(updates.commit()));
    if (reply.isOk()) {
      isReserved = false;
      return true;
    } else if (reply.status() == 409 || reply.status() == 429) {
      return false;
    }
    TidelogException failure =
        api.failure("commit version " + proposal.version() + " of " + name, reply);
    throw reply.isRefusal()
        ? failure
        : new TidelogException(ErrorCode.OUTCOME_UNKNOWN, failure.getMessage());
  }

  @Override
  public void published(long version) {
    JsonObject action =
        TableUpdates.action("set-latest-backfilled-version")
            .with("latest-published-version", version);
    DeltaApi.Reply reply = api.repeating(name.path(), update(List.of(action)));
    if (!reply.isOk()) {
      throw api.failure("report version " + version + " of " + name + " as published", reply);
    }
  }

  private JsonObject update(List<JsonValue> actions) {
    JsonObject sameTable = JsonObject.EMPTY.with("type", "assert-table-uuid").with("uuid", id);
    return JsonObject.EMPTY
        .with("requirements", new JsonValue.Array(List.of(sameTable)))
        .with("updates", new JsonValue.Array(actions));
  }

  private <T> T present(@Nullable T value, String what) {
    if (value == null) {
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE,
          "The reply of "
              + api
              + " for "
              + name
              + " lacks "
              + what
              + ". Check that the URL is that of a Unity Catalog server.");
    }
    return value;
  }
}
