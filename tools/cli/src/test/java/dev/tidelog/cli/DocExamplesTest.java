package dev.tidelog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidelog.error.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the manual's {@code java} blocks, and runs its {@code sh} blocks, by page. */
class DocExamplesTest {
  private static final Path PROJECT = Path.of("../..");
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final List<String> PACKAGES =
      List.of(
          "dev.tidelog",
          "dev.tidelog.data",
          "dev.tidelog.error",
          "dev.tidelog.filter",
          "dev.tidelog.history",
          "dev.tidelog.housekeeping",
          "dev.tidelog.ingest",
          "dev.tidelog.recovery",
          "dev.tidelog.retention",
          "dev.tidelog.schema",
          "dev.tidelog.storage",
          "java.math",
          "java.nio.file",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.stream",
          "static dev.tidelog.filter.Filter");

  @TempDir Path folder;

  static List<String> pagesWithJava() throws IOException {
    return pagesWith("java");
  }

  static List<String> pagesWithCommands() throws IOException {
    return pagesWith("sh");
  }

  @ParameterizedTest
  @MethodSource("pagesWithJava")
  void javaExamplesCompileAndRun(String page) throws Exception {
    Path source = Files.writeString(folder.resolve("Examples.java"), program(blocks(page, "java")));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                CLASS_PATH,
                source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("Examples")
          .getMethod("run", String.class, String.class)
          .invoke(null, folder.resolve("table").toString(), folder.resolve("replica").toString());
    }
  }

  @ParameterizedTest
  @MethodSource("pagesWithCommands")
  void commandsSucceed(String page) throws Exception {
    assumeTrue(
        Files.isExecutable(Path.of("/bin/sh")), "the examples are written for a POSIX shell");
    for (String program : List.of("openssl", "jq", "sha256sum")) {
      assumeTrue(
          !String.join("\n", blocks(page, "sh")).contains(program + " ")
              || Stream.of(System.getenv("PATH").split(File.pathSeparator))
                  .anyMatch(bin -> Files.isExecutable(Path.of(bin, program))),
          "needs " + program);
    }
    String tidelog =
        "tidelog() { \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
            + Main.class.getName()
            + " \"$@\"; }\n";
    ProcessBuilder shell =
        new ProcessBuilder(
            "/bin/sh",
            "-exc",
            tidelog + String.join("\n", blocks(page, "sh")).replace("./tidelog ", "tidelog "));
    shell
        .environment()
        .put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    shell.environment().put("CLASSPATH", CLASS_PATH);
    Process process = shell.directory(folder.toFile()).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as("%s:%n%s", page, output.substring(Math.max(0, output.length() - 1500)))
        .isZero();
  }

  @Test
  void everyLinkBetweenPagesLeadsSomewhere() throws IOException {
    List<Path> targets = new ArrayList<>();
    List<Path> pages = new ArrayList<>(List.of(PROJECT.resolve("README.md")));
    try (Stream<Path> docs = Files.walk(PROJECT.resolve("docs"))) {
      docs.filter(doc -> doc.toString().endsWith(".md")).forEach(pages::add);
    }
    for (Path page : pages) {
      Matcher link =
          Pattern.compile("]\\(([^):#]*)(?:#([^):]+))?\\)").matcher(Files.readString(page));
      while (link.find()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        targets.add(target);
        if (link.group(2) != null) {
          assertThat(anchorsOf(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
    }
    assertThat(targets).isNotEmpty().allSatisfy(target -> assertThat(target).exists());
  }

  /** Returns a page's headings as GitHub spells them in a link. */
  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }

  @Test
  void everyErrorCodeIsExplained() throws IOException {
    assertThat(Files.readString(PROJECT.resolve("docs/errors.md")))
        .contains(Stream.of(ErrorCode.values()).map(code -> "`" + code + "`").toList());
  }

  private static String program(List<String> blocks) {
    StringBuilder imports = new StringBuilder();
    StringBuilder records = new StringBuilder();
    StringBuilder statements = new StringBuilder();
    PACKAGES.forEach(name -> imports.append("import " + name + ".*;\n"));
    for (String block : blocks) {
      statements.append("{\n");
      for (String line : block.lines().toList()) {
        (line.startsWith("import ") ? imports : line.matches("record .*}.*") ? records : statements)
            .append(line)
            .append('\n');
      }
      statements.append("}\n");
    }
    return imports
        + "public class Examples {\n"
        + records
        + "public static void run(String location, String replica) throws Exception {\n"
        + statements
        + "}}";
  }

  private static List<String> pages() throws IOException {
    try (Stream<Path> docs = Files.list(PROJECT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md"),
              docs.map(doc -> "docs/" + doc.getFileName())
                  .filter(name -> name.endsWith(".md"))
                  .sorted())
          .toList();
    }
  }

  private static List<String> pagesWith(String language) throws IOException {
    List<String> found = new ArrayList<>();
    for (String page : pages()) {
      if (!blocks(page, language).isEmpty()) {
        found.add(page);
      }
    }
    return found;
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile(
            "^ *```" + language + "\n(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL)
        .matcher(Files.readString(PROJECT.resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
