package dev.tidelog.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The compiler notices an internal package that a module lacks. This notices a public one. */
class ModulesTest {
  @ParameterizedTest
  @ValueSource(strings = {"storage", "sql", "parquet", "kernel", "ingest"})
  void aModuleExportsEveryPackageThatIsNotInternalAndNoOther(String module) throws IOException {
    Path sources = Path.of("..", module, "src/main/java");
    List<String> exported =
        Pattern.compile("exports (\\S+);")
            .matcher(Files.readString(sources.resolve("module-info.java")))
            .results()
            .map(match -> match.group(1))
            .toList();
    try (Stream<Path> files = Files.walk(sources.resolve("dev"))) {
      assertThat(exported)
          .containsExactlyInAnyOrderElementsOf(
              files
                  .filter(Files::isRegularFile)
                  .map(file -> sources.relativize(file.getParent()).toString().replace('/', '.'))
                  .filter(name -> !name.startsWith("dev.tidelog.internal."))
                  .distinct()
                  .toList());
    }
  }
}
