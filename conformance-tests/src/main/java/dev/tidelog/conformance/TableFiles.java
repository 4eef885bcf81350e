package dev.tidelog.conformance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** One table of a vector on disk. It looks at files itself, so it trusts no implementation. */
final class TableFiles {
  private final Path root;
  private final List<String> given = new ArrayList<>();

  TableFiles(Path root, JsonNode files) throws IOException {
    this.root = Files.createDirectories(root.toAbsolutePath());
    for (JsonNode file : files) {
      write(file);
      given.add(file.required("path").asText());
    }
  }

  static String relative(Path folder, Path file) {
    return folder.relativize(file).toString().replace(File.separatorChar, '/');
  }

  Path root() {
    return root;
  }

  /** Takes a {@code do} step. */
  void change(JsonNode step) throws IOException {
    switch (step.required("do").asText()) {
      case "write" -> write(step);
      case "touch" -> {
        try (Stream<Path> files = Files.walk(root)) {
          for (Path file : files.toList()) {
            Files.setLastModifiedTime(file, mtime(step));
          }
        }
      }
      default -> throw new IllegalArgumentException("No such step: " + step);
    }
  }

  /** Takes a {@code see} step. */
  Reply see(JsonNode step) throws IOException {
    return Reply.of(
        switch (step.required("see").asText()) {
          case "deleted" ->
              given.stream().filter(path -> Files.notExists(root.resolve(path))).sorted().toList();
          case "sha256" -> sha256(file(step));
          case "firstAction" -> lines(step).get(0).fieldNames().next();
          case "member" -> member(step);
          case "contains" -> member(step).valueStream().anyMatch(step.required("value")::equals);
          default -> throw new IllegalArgumentException("No such step: " + step);
        });
  }

  private void write(JsonNode file) throws IOException {
    StringBuilder content = new StringBuilder(file.path("text").asText());
    file.path("lines").forEach(line -> content.append(line).append('\n'));
    Path path = file(file);
    Files.createDirectories(requireNonNull(path.getParent()));
    Files.writeString(path, content);
    Files.setLastModifiedTime(path, mtime(file));
  }

  private JsonNode member(JsonNode step) throws IOException {
    return lines(step).stream()
        .map(line -> line.at(step.required("pointer").asText()))
        .filter(found -> !found.isMissingNode())
        .findFirst()
        .orElse(NullNode.getInstance());
  }

  private List<JsonNode> lines(JsonNode step) throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : Files.readAllLines(file(step))) {
      lines.add(Specification.JSON.readTree(line));
    }
    return lines;
  }

  private Path file(JsonNode step) {
    return root.resolve(step.required("path").asText());
  }

  private static FileTime mtime(JsonNode step) {
    return FileTime.from(Instant.parse(step.required("mtime").asText()));
  }

  private static String sha256(Path file) throws IOException {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
