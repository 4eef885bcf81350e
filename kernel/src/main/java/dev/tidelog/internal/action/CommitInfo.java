package dev.tidelog.internal.action;

import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A commit's provenance. It is free-form, so every field may be absent or of another type. */
public record CommitInfo(JsonObject json) implements Action {
  /** The format version of the {@code tidelog} member. */
  public static final long EXTENSION_FORMAT = 1;

  public static final String EXTENSION = "tidelog";
  public static final String PREVIOUS_HASH = "previousCommitSha256";
  public static final String ACTION_COUNT = "actionCount";

  /** The member for a writer's own note. In memory it travels among the operation's parameters. */
  public static final String USER_METADATA = "userMetadata";

  public static final CommitInfo NONE = new CommitInfo(JsonObject.EMPTY);

  public @Nullable Long inCommitTimestamp() {
    return json.number("inCommitTimestamp");
  }

  /** Returns the writer's own clock reading, which never decides a version's time. */
  public @Nullable Long timestamp() {
    return json.number("timestamp");
  }

  public @Nullable String operation() {
    return json.text("operation");
  }

  public boolean isRestore() {
    return "RESTORE".equals(operation());
  }

  /** Returns the operation's parameters, and with them the writer's note if there is one. */
  public Map<String, String> parameters() {
    JsonObject parameters = json.object("operationParameters");
    String note = json.text(USER_METADATA);
    return (note == null ? parameters : parameters.with(USER_METADATA, JsonValue.of(note)))
        .asTexts();
  }

  public @Nullable String txnId() {
    return json.text("txnId");
  }

  public boolean isBlindAppend() {
    return json.flag("isBlindAppend", false);
  }

  /** Returns Tidelog's additions, or nothing if they are in a format that this version lacks. */
  public JsonObject extension() {
    JsonObject extension = json.object(EXTENSION);
    return Objects.equals(extension.number("formatVersion"), EXTENSION_FORMAT)
        ? extension
        : JsonObject.EMPTY;
  }

  /** Returns the SHA-256 of the previous commit file, as this commit's writer saw it. */
  public @Nullable String previousHash() {
    return extension().text(PREVIOUS_HASH);
  }

  /** Returns how many actions the commit was written with, this one included. */
  public @Nullable Long actionCount() {
    return extension().number(ACTION_COUNT);
  }
}
