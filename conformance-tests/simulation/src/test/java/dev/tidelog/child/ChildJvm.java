package dev.tidelog.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts a class of this module in a JVM of its own. */
public final class ChildJvm {
  private static final Duration HANG = Duration.ofMinutes(10);

  /** What a JVM that ended by itself left. */
  public record Result(int status, String output) {}

  private ChildJvm() {}

  /** Returns the command for a JVM with a heap of 256 MB. */
  public static ProcessBuilder command(String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    if (Runtime.version().feature() >= 24) {
      command.addAll(
          List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  /** Runs a class to its end, in a folder that also takes its output. */
  public static Result run(String mainClass, List<String> arguments, Path folder)
      throws IOException, InterruptedException {
    return run(mainClass, arguments, folder, Duration.ZERO);
  }

  /** Does the same for a class that is meant to work for so long. */
  public static Result run(String mainClass, List<String> arguments, Path folder, Duration planned)
      throws IOException, InterruptedException {
    Path output = Files.createTempFile(folder, "output", ".txt");
    Process child =
        command(mainClass, arguments)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(child.waitFor(HANG.plus(planned).toSeconds(), TimeUnit.SECONDS))
          .as(mainClass + " ends")
          .isTrue();
      return new Result(child.exitValue(), new String(Files.readAllBytes(output), UTF_8));
    } finally {
      child.destroyForcibly();
    }
  }
}
