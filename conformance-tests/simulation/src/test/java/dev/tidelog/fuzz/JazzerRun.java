package dev.tidelog.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.child.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Coverage-guided fuzzing. Its inputs differ from run to run, so it is not part of the build: ask
 * for it with {@code -Dtest=JazzerRun}. The corpus and any finding stay in {@code target/jazzer}.
 */
class JazzerRun {
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 20);

  @ParameterizedTest
  @EnumSource
  void noInputEscapesAsAnUntypedErrorOrHangs(Target target) throws Exception {
    Path folder = Path.of("target", "jazzer", target.name()).toAbsolutePath();
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    for (int i = 0; i < target.examples().size(); i++) {
      Files.write(corpus.resolve("example-" + i), target.examples().get(i));
    }

    ChildJvm.Result result =
        ChildJvm.run(
            "com.code_intelligence.jazzer.Jazzer",
            List.of(
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + target,
                "--instrumentation_includes=dev.tidelog.**",
                "-max_total_time=" + SECONDS,
                "-timeout=60",
                corpus.toString()),
            folder,
            Duration.ofSeconds(SECONDS));

    assertThat(result.status()).as(result.output()).isZero();
    String runs =
        result.output().lines().filter(line -> line.startsWith("Done ")).findFirst().orElseThrow();
    System.out.println(target + ": " + runs);
  }
}
