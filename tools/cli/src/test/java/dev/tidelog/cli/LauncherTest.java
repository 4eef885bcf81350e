package dev.tidelog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts in a small checkout, where Maven and Java are scripts that keep notes. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The launcher is a POSIX shell script.")
class LauncherTest {
  private static final Path PROJECT = Path.of("../..");
  private static final String START_SCRIPT = "tools/cli/src/main/archive/bin/tidelog";

  @TempDir Path folder;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("my checkout");
    for (String module :
        List.of("storage", "sql", "parquet", "kernel", "ingest", "connectors/unity", "tools/cli")) {
      Files.createDirectories(checkout.resolve(module + "/src/main"));
      Files.writeString(checkout.resolve(module + "/pom.xml"), "");
    }
    Files.writeString(checkout.resolve("pom.xml"), "");
    source = Files.writeString(checkout.resolve("kernel/src/main/A.java"), "one");
    script(checkout.resolve("tidelog"), Files.readString(PROJECT.resolve("tidelog")));
    script(checkout.resolve(START_SCRIPT), Files.readString(PROJECT.resolve(START_SCRIPT)));
    script(folder.resolve("jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"17.0.1\"\n");
    script(
        folder.resolve("jdk/bin/mvn"),
        """
        #!/bin/sh
        echo built >>../builds
        grep -q broken kernel/src/main/A.java && echo 'compiler says no' && exit 1
        mkdir -p tools/cli/target/lib && touch tools/cli/target/tidelog-cli.jar
        """);
    Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/tidelog"));
  }

  @Test
  void argumentsArriveUnchangedThroughALinkFromAnotherFolder() throws Exception {
    Cli.Run run = finish(start("", "read", "a  b", "*", ""));
    assertThat(run.lines()).endsWith("dev.tidelog.cli.Main", "read", "a  b", "*", "");
    assertThat(run.err()).contains("building");
  }

  @Test
  void commandsThatStartTogetherShareOneBuild() throws Exception {
    for (Process process : List.of(start("", "read"), start("", "read"), start("", "read"))) {
      assertThat(finish(process).status()).isZero();
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void onlyAChangeOfContentRebuilds() throws Exception {
    finish(start("", "read"));
    edit("one");
    assertThat(finish(start("", "read")).err()).isEmpty();
    edit("two");
    finish(start("", "read"));
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aFailedBuildSaysWhyAndIsTriedAgain() throws Exception {
    edit("broken");
    Cli.Run failed = finish(start("", "read"));
    assertThat(failed.status()).isEqualTo(3);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("compiler says no");
    edit("mended");
    assertThat(finish(start("", "read")).status()).isZero();
  }

  @Test
  void theUsersHeapAndCollectorWin() throws Exception {
    List<String> flags = finish(start("-Xmx256m -XX:+UseG1GC", "read")).lines();
    assertThat(flags)
        .contains("-Xmx256m")
        .filteredOn(flag -> flag.endsWith("GC"))
        .containsExactly("-XX:+UseG1GC");
  }

  @Test
  void anOldJavaIsRefusedByVersion() throws Exception {
    Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"11.0.2\"\n");
    assertThat(finish(start("", "read")).err()).contains("Java 17 or later", "11.0.2");
  }

  private void edit(String content) throws IOException {
    Files.writeString(source, content);
    Files.setLastModifiedTime(source, FileTime.from(Clock.systemUTC().instant().plusSeconds(60)));
  }

  private int builds() throws IOException {
    return Files.readAllLines(folder.resolve("builds")).size();
  }

  private Process start(String jvmOptions, String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(folder.resolve("link").toString()).directory(folder.getRoot().toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    builder.environment().put("TIDELOG_OPTS", jvmOptions);
    builder
        .environment()
        .merge("PATH", folder.resolve("jdk/bin").toString(), (old, first) -> first + ":" + old);
    return builder.start();
  }

  private static Cli.Run finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Cli.Run(process.waitFor(), out, err);
  }

  private static void script(Path file, String content) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, content).toFile().setExecutable(true)).isTrue();
  }
}
