package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.tidelog.child.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ParserPropertiesTest {
  private static final int INPUTS = Integer.getInteger("fuzz.inputs", 1500);

  @ParameterizedTest
  @EnumSource
  void theFirstExampleIsAccepted(Target target) {
    assertThat(target.feed(target.examples().get(0))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damagedInputGivesAResultOrATypedError(Target target) {
    int accepted = 0;
    for (long seed = 0; seed < INPUTS; seed++) {
      byte[] input = new Mutator(seed, target.examples()).next();
      try {
        accepted += target.feed(input).isEmpty() ? 1 : 0;
      } catch (RuntimeException | Error untyped) {
        throw new AssertionError("Seed " + seed + " gave " + new String(input, UTF_8), untyped);
      }
    }
    assertThat(accepted).as("inputs that got past the parser to the code behind it").isPositive();
  }

  /** Each file is a small input that the fuzzer found, in a folder that names its target. */
  static List<Path> found() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/dev/tidelog/fuzz/found"))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("found")
  void whatTheFuzzerFoundGivesAResultOrATypedError(Path file) throws IOException {
    Target target = Target.valueOf(file.getParent().getFileName().toString());
    byte[] input = Files.readAllBytes(file);
    assertThatNoException().isThrownBy(() -> target.feed(input));
  }

  @Test
  void hugeAndDeepInputIsSettledInA256MegabyteHeap(@TempDir Path folder) throws Exception {
    ChildJvm.Result result = ChildJvm.run(Extremes.class.getName(), List.of(), folder);

    assertThat(result.status()).as(result.output()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aStatedLimitIsExact(Limit limit) {
    assertThat(limit.feed(limit.size())).isEmpty();
    assertThat(limit.feed(limit.size() + 1)).isPresent();
  }
}
