package dev.tidelog.internal.action;

import dev.tidelog.internal.json.JsonObject;
import java.io.IOException;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;

/** Reads the actions that are few enough to go through a JSON tree: all but adds and removes. */
final class TableActionJson {
  static final Set<String> NAMES =
      Set.of(
          "commitInfo",
          "metaData",
          "protocol",
          "txn",
          "domainMetadata",
          "cdc",
          "sidecar",
          "checkpointMetadata");

  private TableActionJson() {}

  static Action read(String name, JsonObject json) throws IOException {
    return switch (name) {
      case "commitInfo" -> new CommitInfo(json);
      case "metaData" -> metadata(json);
      case "protocol" ->
          new Protocol(
              smallNumber(json, "minReaderVersion"),
              smallNumber(json, "minWriterVersion"),
              json.texts("readerFeatures"),
              json.texts("writerFeatures"));
      case "txn" ->
          new AppTransaction(
              text(json, "appId"), number(json, "version"), json.number("lastUpdated"));
      case "domainMetadata" ->
          new DomainMetadata(
              text(json, "domain"),
              json.asTexts().getOrDefault("configuration", ""),
              json.flag("removed", false));
      case "cdc" ->
          new ChangeFile(
              text(json, "path"),
              Collections.unmodifiableMap(json.object("partitionValues").asTexts()),
              number(json, "size"),
              json.object("tags").asTexts());
      case "sidecar" ->
          new Sidecar(
              text(json, "path"),
              number(json, "sizeInBytes"),
              Objects.requireNonNullElse(json.number("modificationTime"), 0L));
      case "checkpointMetadata" -> new CheckpointMetadata(number(json, "version"));
      default -> throw new IllegalArgumentException(name);
    };
  }

  static DeletionVector deletionVector(JsonObject json) throws IOException {
    return new DeletionVector(
        text(json, "storageType"),
        text(json, "pathOrInlineDv"),
        json.get("offset") == null ? null : smallNumber(json, "offset"),
        smallNumber(json, "sizeInBytes"),
        number(json, "cardinality"));
  }

  private static Metadata metadata(JsonObject json) {
    JsonObject format = json.object("format");
    return new Metadata(
        Objects.requireNonNullElse(json.text("id"), ""),
        json.text("name"),
        json.text("description"),
        Objects.requireNonNullElse(format.text("provider"), "parquet"),
        format.object("options").asTexts(),
        new SchemaString(Objects.requireNonNullElse(json.text("schemaString"), "")),
        json.texts("partitionColumns"),
        json.object("configuration").asTexts(),
        json.number("createdTime"),
        new UnknownMembers(json));
  }

  private static String text(JsonObject json, String name) throws IOException {
    String text = json.text(name);
    if (text == null) {
      throw new IOException("an action lacks the text field '" + name + "'");
    }
    return text;
  }

  private static long number(JsonObject json, String name) throws IOException {
    Long number = json.number(name);
    if (number == null) {
      throw new IOException("an action lacks the whole number '" + name + "'");
    }
    return number;
  }

  private static int smallNumber(JsonObject json, String name) throws IOException {
    long number = number(json, name);
    if (number != (int) number) {
      throw new IOException("the field '" + name + "' is out of range");
    }
    return (int) number;
  }
}
