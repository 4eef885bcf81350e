package dev.tidelog.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.conformance.Outcome.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every vector once for each implementation. */
class VectorsTest {
  private static final Specification SPECIFICATION = Specification.load();
  private static final Path PAGE = Path.of("../docs/conformance.md");

  private static Scorecard local;
  private static Scorecard hadoop;
  private static Scorecard deltaKernel;

  @BeforeAll
  static void runEveryVector(@TempDir Path scratch) throws IOException {
    local = Scorecard.of(SPECIFICATION, TidelogAdapter.onLocalStore(), scratch.resolve("local"));
    hadoop = Scorecard.of(SPECIFICATION, TidelogAdapter.onHadoopStore(), scratch.resolve("hadoop"));
    deltaKernel = Scorecard.of(SPECIFICATION, new DeltaKernelAdapter(), scratch.resolve("kernel"));
  }

  @TestFactory
  Stream<DynamicTest> tidelogPassesOnTheLocalStore() {
    return eachVectorPasses(local);
  }

  @TestFactory
  Stream<DynamicTest> tidelogPassesOnTheHadoopStore() {
    return eachVectorPasses(hadoop);
  }

  @Test
  void theDocsSayWhoPassesWhat() throws IOException {
    StringBuilder table =
        new StringBuilder("| rule | whose | Tidelog | Delta Kernel 4.4.1 |\n|---|---|---|---|\n");
    for (Rule rule : SPECIFICATION.rules()) {
      String origin = rule.origin() == Rule.Origin.DELTA ? "Delta" : "Tidelog";
      table.append(
          "| %s | %s | %s | %s |\n"
              .formatted(rule.id(), origin, local.summary(rule), deltaKernel.summary(rule)));
    }
    Path results = Files.createDirectories(Path.of("target"));
    Files.writeString(results.resolve("conformance-table.md"), table);
    Files.write(
        results.resolve("delta-kernel-failures.txt"),
        deltaKernel.failures().stream().map(step -> step.vector() + ": " + step.detail()).toList());

    assertThat(Files.readString(PAGE).lines())
        .withFailMessage("Replace the table in %s with target/conformance-table.md", PAGE)
        .containsSequence(table.toString().lines().toList());
  }

  private static Stream<DynamicTest> eachVectorPasses(Scorecard card) {
    return SPECIFICATION.vectors().stream()
        .map(
            vector ->
                DynamicTest.dynamicTest(
                    vector.name(),
                    () ->
                        assertThat(
                                card.outcomes().stream()
                                    .filter(
                                        step ->
                                            step.vector().equals(vector.name())
                                                && step.verdict() != Verdict.PASS)
                                    .limit(1))
                            .isEmpty()));
  }
}
