package dev.tidelog.conformance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules and vectors of the {@code protocol-spec} module. */
public record Specification(List<Rule> rules, List<Vector> vectors) {
  /** Where the specification lies on the class path. */
  public static final String RESOURCES = "dev/tidelog/spec/";

  static final ObjectMapper JSON = new ObjectMapper();

  private static final String RULES = "rules.md";
  private static final Pattern RULE = Pattern.compile("(?m)^- \\*\\*(.*?)\\*\\* \\((\\w+)");

  /** Reads the specification from the class path, be it in a jar or a folder. */
  public static Specification load() {
    URI rules =
        URI.create(
            requireNonNull(Specification.class.getResource("/" + RESOURCES + RULES)).toString());
    try {
      if (!rules.getScheme().equals("jar")) {
        return read(Path.of(rules).resolveSibling(""));
      }
      try (FileSystem jar = FileSystems.newFileSystem(rules, Map.of())) {
        return read(jar.getPath(RESOURCES));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the specification beside " + rules, e);
    }
  }

  private static Specification read(Path root) throws IOException {
    List<Rule> rules =
        RULE.matcher(Files.readString(root.resolve(RULES)))
            .results()
            .map(
                rule ->
                    new Rule(
                        rule.group(1), Rule.Origin.valueOf(rule.group(2).toUpperCase(Locale.ROOT))))
            .toList();
    Path folder = root.resolve("vectors");
    List<Vector> vectors = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = TableFiles.relative(folder, file).replaceFirst("\\.json$", "");
        vectors.add(Vector.parse(name, JSON.readTree(Files.readString(file))));
      }
    }
    return new Specification(rules, List.copyOf(vectors));
  }
}
