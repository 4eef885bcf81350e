package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidelog.fixture.RawLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditPageTest {
  private static final String HOSTILE =
      "</dd></td><img src=x onerror=document.title=1><script>document.title=2</script>&amp;";

  @TempDir Path folder;
  private String page;

  @BeforeEach
  void verifyAReplicaFullOfMarkup() throws IOException {
    Site source = Site.at(folder.resolve("<b>source")).create().append(1, 2, 3, 4);
    source.change(
        table ->
            table.write().set(Map.of(HOSTILE, "\u202e" + HOSTILE, "fs.s3a.secret.key", "hunter2")));
    source.log().commit(6, RawLog.info(600_000), RawLog.add(HOSTILE.replace("/", "%2F")));
    Site replica = source.plainCopy("<i>replica");
    Files.delete(replica.log().commitFile(2));
    page = source.to(replica).verify(Depth.CONTENT).toHtml();
  }

  @Test
  void thePageHoldsTheVerdictBothPlotsAndNoSecretOrOutsideResource() {
    assertThat(page)
        .contains(
            "NOT OK",
            "COMMIT_MISSING",
            "0 to 1, 3 to 5",
            "<h3>Source</h3><svg",
            "<h3>Replica</h3><svg",
            "\\u202e");
    assertThat(page).doesNotContain("<script", "<img", "<b>source", "hunter2", "href=", "url(");
  }

  @Test
  @Tag("browser")
  void aRealBrowserShowsHostileTextAsText() throws IOException, InterruptedException {
    Optional<Path> browser = browser();
    assumeTrue(browser.isPresent(), "needs chromium or google-chrome on PATH");
    // Without its policy, so that the escaping alone is what is tried.
    Path file =
        Files.writeString(
            folder.resolve("page.html"), page.replaceAll("<meta http-equiv[^>]*>", ""));
    Path screenshot =
        Files.createDirectories(Path.of("target")).resolve("audit-page.png").toAbsolutePath();
    Files.deleteIfExists(screenshot);

    String dom =
        render(
            browser.get(),
            file,
            "--dump-dom",
            "--screenshot=" + screenshot,
            "--window-size=1000,1900");

    assertThat(dom)
        .contains(
            "<title>Tidelog replica verification</title>",
            "&lt;script&gt;document.title=2&lt;/script&gt;&amp;amp;");
    assertThat(dom).doesNotContain("<script", "<img", "<i>");
    assertThat(screenshot).isNotEmptyFile();
  }

  private String render(Path browser, Path file, String... flags)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                browser.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile")));
    if ("root".equals(System.getProperty("user.name"))) {
      command.add("--no-sandbox");
    }
    command.addAll(List.of(flags));
    command.add(file.toUri().toString());
    Path out = folder.resolve("dom.html");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the browser finishes").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(out);
  }

  private static Optional<Path> browser() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
        .flatMap(
            directory ->
                Stream.of("chromium", "chromium-browser", "google-chrome")
                    .map(name -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
