package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a command has to say about one table, whether it ran on that table alone or on a warehouse.
 *
 * @param summary one line, which stands for the table in a warehouse's report
 * @param text the whole result for people
 * @param warnings for standard error
 */
public record TableReport(
    Exit exit,
    String summary,
    Consumer<JsonMembers> json,
    Consumer<Text> text,
    List<String> warnings) {
  /** Returns the report of work that was done, and that one line describes. */
  public static TableReport done(
      String summary, Consumer<JsonMembers> json, List<String> warnings) {
    return new TableReport(Exit.DONE, summary, json, text -> text.line(summary), warnings);
  }

  /** Prints the report of a command that ran on one table. */
  public Exit print(Session session) {
    warnings.forEach(session::warn);
    session.report(json, text);
    return exit;
  }
}
