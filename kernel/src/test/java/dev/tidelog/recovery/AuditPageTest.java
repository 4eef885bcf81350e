package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.fixture.RawLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
    String dom = Programs.render(page, folder, "audit-page.png");

    assertThat(dom)
        .contains(
            "<title>Tidelog replica verification</title>",
            "&lt;script&gt;document.title=2&lt;/script&gt;&amp;amp;");
    assertThat(dom).doesNotContain("<script", "<img", "<i>");
  }
}
