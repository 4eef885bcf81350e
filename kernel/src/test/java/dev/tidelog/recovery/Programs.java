package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Real programs that judge our output. A test that needs one which is not on PATH is skipped. */
final class Programs {
  private Programs() {}

  /** Returns a page as a browser has built it, and leaves a screenshot under {@code target}. */
  static String render(String page, Path folder, String screenshotName)
      throws IOException, InterruptedException {
    // Without its policy, so that the escaping alone is what is tried.
    Path file =
        Files.writeString(
            folder.resolve("page.html"), page.replaceAll("<meta http-equiv[^>]*>", ""));
    Path screenshot =
        Files.createDirectories(Path.of("target")).resolve(screenshotName).toAbsolutePath();
    Files.deleteIfExists(screenshot);
    List<String> command =
        new ArrayList<>(
            List.of(
                find("chromium", "chromium-browser", "google-chrome"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                "--screenshot=" + screenshot,
                "--window-size=1000,1900"));
    if ("root".equals(System.getProperty("user.name"))) {
      command.add("--no-sandbox");
    }
    command.add(file.toUri().toString());
    String dom =
        run(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD), folder);
    assertThat(screenshot).isNotEmptyFile();
    return dom;
  }

  /** Returns what Prometheus's own checker has to say against some metrics. */
  static String lintMetrics(String metrics, Path folder) throws IOException, InterruptedException {
    Path file = Files.writeString(folder.resolve("metrics.prom"), metrics);
    return run(
        new ProcessBuilder(find("promtool"), "check", "metrics")
            .redirectInput(file.toFile())
            .redirectErrorStream(true),
        folder);
  }

  private static String run(ProcessBuilder program, Path folder)
      throws IOException, InterruptedException {
    Path out = folder.resolve("printed");
    Process process = program.redirectOutput(out.toFile()).start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES))
          .as("%s finishes", program.command().get(0))
          .isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.exitValue()).as(Files.readString(out)).isZero();
    return Files.readString(out);
  }

  private static String find(String... names) {
    Optional<Path> program =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .flatMap(directory -> Stream.of(names).map(name -> Path.of(directory, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(program.isPresent(), "needs " + String.join(" or ", names) + " on PATH");
    return program.orElseThrow().toString();
  }
}
