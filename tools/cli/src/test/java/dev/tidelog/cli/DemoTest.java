package dev.tidelog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @TempDir Path folder;

  @Test
  void theDemoProvesItsClaimsAndTouchesNoExistingFile() throws IOException {
    Path mine = Files.writeString(folder.resolve("first.csv"), "mine");
    Cli.Run run = Cli.json("demo", folder);
    assertThat(List.of(run.at("sameRows"), run.at("repaired"), run.at("restored")))
        .containsOnly(true);
    assertThat(mine).hasContent("mine");
    assertThat(Cli.json("describe", Path.of((String) run.at("folder"), "copy")).at("version"))
        .isEqualTo(2L);
  }

  @Test
  void everyRehearsedCommandSucceeds() throws IOException {
    assertThat(TrainingRun.script(folder)).allSatisfy(command -> Cli.ok(command.toArray()));
  }
}
