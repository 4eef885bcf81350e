package dev.tidelog.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The specification and its tests hold together, and the runner can tell wrong from right. */
class SpecificationTest {
  private static final Specification SPECIFICATION = Specification.load();

  @TempDir Path scratch;

  @Test
  void everyRuleHasATestAndEveryCitedRuleExists() {
    Stream<String> byVectors =
        SPECIFICATION.vectors().stream()
            .flatMap(vector -> vector.steps().stream())
            .flatMap(step -> step.rules().stream());
    Stream<String> byTests =
        Stream.of(OrderOfWritesTest.class.getDeclaredMethods())
            .filter(
                method ->
                    method.isAnnotationPresent(Test.class)
                        && method.isAnnotationPresent(Covers.class))
            .map(method -> method.getAnnotation(Covers.class).value());

    assertThat(SPECIFICATION.rules().stream().map(Rule::id))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(Stream.concat(byVectors, byTests).distinct().toList());
  }

  @Test
  void aConstantReplyFailsTheVectorsOfEveryArea() throws IOException {
    for (Reply reply : List.of(Reply.of(1), new Reply.Refusal("conflict", ""))) {
      Scorecard card =
          Scorecard.of(SPECIFICATION, question -> reply, Files.createTempDirectory(scratch, ""));

      assertThat(card.failures().stream().map(step -> area(step.vector())).distinct())
          .containsExactlyElementsOf(
              SPECIFICATION.vectors().stream()
                  .map(vector -> area(vector.name()))
                  .distinct()
                  .toList());
    }
  }

  @Test
  void aCommandInAnotherLanguageIsJudgedWithoutSeeingTheAnswers() throws IOException {
    String script =
        """
        case $(cat) in
          *'"answer"'*) exit 1 ;;
          *latestVersion*) echo '{"answer": 3}' ;;
          *'"version":0'*) echo '{"error": "corrupt-log"}' ;;
          *) echo '{"unsupported": true}' ;;
        esac
        """;
    Vector replay =
        SPECIFICATION.vectors().stream()
            .filter(vector -> vector.name().equals("log/replay"))
            .findFirst()
            .orElseThrow();

    assertThat(VectorRunner.run(replay, new CommandAdapter(List.of("sh", "-c", script)), scratch))
        .extracting(Outcome::verdict)
        .startsWith(Outcome.Verdict.PASS, Outcome.Verdict.FAIL, Outcome.Verdict.UNSUPPORTED);
  }

  private static String area(String vector) {
    return vector.substring(0, vector.indexOf('/'));
  }
}
