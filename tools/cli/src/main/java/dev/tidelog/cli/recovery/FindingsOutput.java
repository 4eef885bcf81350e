package dev.tidelog.cli.recovery;

import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import dev.tidelog.recovery.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Prints findings, the same way for every command. */
final class FindingsOutput {
  /** People are shown this many of a kind. The JSON and the HTML page hold the rest. */
  private static final int SHOWN_OF_A_KIND = 10;

  private FindingsOutput() {}

  static void put(List<Finding> findings, JsonMembers json) {
    put(findings, json, (finding, item) -> {});
  }

  /** Does the same, and lets {@code more} add keys to each finding. */
  static void put(List<Finding> findings, JsonMembers json, BiConsumer<Finding, JsonMembers> more) {
    json.objects(
        "findings",
        findings,
        (finding, item) ->
            more.accept(
                finding,
                item.put("code", finding.code().name())
                    .put("severity", finding.severity().toString())
                    .put("path", finding.path())
                    .put("version", finding.version())
                    .put("message", CommandWords.of(finding.message()))
                    .put("remedy", CommandWords.of(finding.remedy()))));
  }

  static void print(List<Finding> findings, Text text) {
    print(findings, text, finding -> "");
  }

  /** Does the same, with a note after the heading of each kind. */
  static void print(List<Finding> findings, Text text, Function<Finding, String> note) {
    Map<String, List<Finding>> kinds = new LinkedHashMap<>();
    findings.forEach(
        finding ->
            kinds
                .computeIfAbsent(
                    finding.severity() + " " + finding.code() + note.apply(finding),
                    key -> new ArrayList<>())
                .add(finding));
    kinds.forEach(
        (kind, all) -> {
          text.blankLine().line(kind);
          List<Finding> shown = all.subList(0, Math.min(SHOWN_OF_A_KIND, all.size()));
          for (int i = 0; i < shown.size(); i++) {
            Finding finding = shown.get(i);
            text.line("  " + describe(finding));
            if (i + 1 == shown.size() || !shown.get(i + 1).remedy().equals(finding.remedy())) {
              text.line("  Remedy: " + CommandWords.of(finding.remedy()));
            }
          }
          if (all.size() > shown.size()) {
            text.line("  ... and " + (all.size() - shown.size()) + " more; see --json.");
          }
        });
  }

  /** Prints the findings of a command that has no verdict on standard error. */
  static void warn(List<Finding> findings, Session session) {
    warnings(findings).forEach(session::warn);
  }

  /** Returns the lines for that. */
  static List<String> warnings(List<Finding> findings) {
    List<String> lines = new ArrayList<>();
    findings.stream()
        .limit(SHOWN_OF_A_KIND)
        .forEach(finding -> lines.add(describe(finding) + " " + CommandWords.of(finding.remedy())));
    if (findings.size() > SHOWN_OF_A_KIND) {
      lines.add("There are " + (findings.size() - SHOWN_OF_A_KIND) + " more warnings; see --json.");
    }
    return lines;
  }

  private static String describe(Finding finding) {
    return finding
            .path()
            .filter(path -> !finding.message().contains(path))
            .map(path -> path + ": ")
            .orElse("")
        + CommandWords.of(finding.message());
  }
}
