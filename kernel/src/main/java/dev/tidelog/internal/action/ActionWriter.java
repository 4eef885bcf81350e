package dev.tidelog.internal.action;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes actions as JSON. */
public final class ActionWriter {
  private final JsonGenerator out;

  public ActionWriter(JsonGenerator out) {
    this.out = out;
  }

  /** Returns the bytes of a commit: one action a line. */
  public static byte[] toLines(List<? extends Action> actions) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    try (JsonGenerator out = Json.FACTORY.createGenerator(bytes)) {
      out.setRootValueSeparator(null);
      ActionWriter writer = new ActionWriter(out);
      for (Action action : actions) {
        out.writeStartObject();
        out.writeFieldName(name(action));
        writer.write(action);
        out.writeEndObject();
        out.writeRaw('\n');
      }
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The commit cannot be written as JSON: " + Json.reason(e) + ".",
          e);
    }
    return bytes.toByteArray();
  }

  private static String name(Action action) {
    if (action instanceof FileAction) {
      return action instanceof AddFile ? "add" : "remove";
    } else if (action instanceof CommitInfo) {
      return "commitInfo";
    } else if (action instanceof Metadata) {
      return "metaData";
    } else if (action instanceof Protocol) {
      return "protocol";
    } else if (action instanceof AppTransaction) {
      return "txn";
    } else if (action instanceof DomainMetadata) {
      return "domainMetadata";
    } else if (action instanceof ChangeFile) {
      return "cdc";
    }
    throw new IllegalArgumentException("A commit cannot hold " + action);
  }

  /** Writes an action's own object, without its name. */
  public void write(Action action) throws IOException {
    if (action instanceof CommitInfo info) {
      info.json().writeTo(out);
      return;
    }
    out.writeStartObject();
    if (action instanceof AddFile add) {
      add(add);
    } else if (action instanceof RemoveFile remove) {
      remove(remove);
    } else if (action instanceof Metadata metadata) {
      metadata(metadata);
    } else if (action instanceof Protocol protocol) {
      protocol(protocol);
    } else if (action instanceof AppTransaction transaction) {
      text("appId", transaction.appId());
      number("version", transaction.version());
      number("lastUpdated", transaction.lastUpdated());
    } else if (action instanceof DomainMetadata domain) {
      text("domain", domain.domain());
      text("configuration", domain.configuration());
      out.writeBooleanField("removed", domain.removed());
    } else if (action instanceof ChangeFile change) {
      text("path", change.path());
      map("partitionValues", change.partitionValues());
      number("size", change.size());
      out.writeBooleanField("dataChange", false);
      map("tags", change.tags().isEmpty() ? null : change.tags());
    }
    out.writeEndObject();
  }

  private void add(AddFile add) throws IOException {
    text("path", add.path());
    map("partitionValues", add.partitionValues());
    number("size", add.size());
    number("modificationTime", add.modificationTime());
    out.writeBooleanField("dataChange", add.dataChange());
    text("stats", add.stats());
    map("tags", add.tags().isEmpty() ? null : add.tags());
    deletionVector(add.deletionVector());
    number("baseRowId", add.baseRowId());
    number("defaultRowCommitVersion", add.defaultRowCommitVersion());
    text("clusteringProvider", add.clusteringProvider());
  }

  private void remove(RemoveFile remove) throws IOException {
    text("path", remove.path());
    number("deletionTimestamp", remove.deletionTimestamp());
    out.writeBooleanField("dataChange", remove.dataChange());
    out.writeBooleanField("extendedFileMetadata", remove.extendedFileMetadata());
    map("partitionValues", remove.partitionValues());
    number("size", remove.size());
    deletionVector(remove.deletionVector());
    number("baseRowId", remove.baseRowId());
    number("defaultRowCommitVersion", remove.defaultRowCommitVersion());
  }

  private void deletionVector(@Nullable DeletionVector vector) throws IOException {
    if (vector == null) {
      return;
    }
    out.writeObjectFieldStart("deletionVector");
    text("storageType", vector.storageType());
    text("pathOrInlineDv", vector.pathOrInlineDv());
    Integer offset = vector.offset();
    number("offset", offset == null ? null : offset.longValue());
    out.writeNumberField("sizeInBytes", vector.sizeInBytes());
    number("cardinality", vector.cardinality());
    out.writeEndObject();
  }

  private void metadata(Metadata metadata) throws IOException {
    text("id", metadata.id());
    text("name", metadata.name());
    text("description", metadata.description());
    out.writeObjectFieldStart("format");
    text("provider", metadata.formatProvider());
    map("options", metadata.formatOptions());
    metadata.unknown().writeOfFormat(out);
    out.writeEndObject();
    text("schemaString", metadata.schemaString().json());
    list("partitionColumns", metadata.partitionColumns());
    map("configuration", metadata.configuration());
    number("createdTime", metadata.createdTime());
    metadata.unknown().writeOfAction(out);
  }

  private void protocol(Protocol protocol) throws IOException {
    out.writeNumberField("minReaderVersion", protocol.minReaderVersion());
    out.writeNumberField("minWriterVersion", protocol.minWriterVersion());
    if (protocol.minReaderVersion() >= Protocol.FEATURE_READER_VERSION) {
      list("readerFeatures", protocol.readerFeatures());
    }
    if (protocol.minWriterVersion() >= Protocol.FEATURE_WRITER_VERSION) {
      list("writerFeatures", protocol.writerFeatures());
    }
  }

  private void text(String name, @Nullable String value) throws IOException {
    if (value != null) {
      out.writeStringField(name, value);
    }
  }

  private void number(String name, @Nullable Long value) throws IOException {
    if (value != null) {
      out.writeNumberField(name, value.longValue());
    }
  }

  private void list(String name, List<String> values) throws IOException {
    out.writeFieldName(name);
    JsonValue.ofTexts(values).writeTo(out);
  }

  private void map(String name, @Nullable Map<String, ? extends @Nullable String> values)
      throws IOException {
    if (values != null) {
      out.writeObjectFieldStart(name);
      for (Map.Entry<String, ? extends @Nullable String> entry : values.entrySet()) {
        out.writeStringField(entry.getKey(), entry.getValue());
      }
      out.writeEndObject();
    }
  }
}
