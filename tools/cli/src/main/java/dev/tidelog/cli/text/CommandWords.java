package dev.tidelog.cli.text;

import static java.util.Map.entry;

import dev.tidelog.recovery.Finding;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Puts the library's advice in the command line's words. The library names the Java call that
 * helps, as in {@code Recovery.at(TABLE).repair(depth)}, and this names the command or the flag.
 */
public final class CommandWords {
  /** Patterns and their replacements. A longer call comes before any call that starts it. */
  private static final List<Map.Entry<String, String>> CALLS =
      List.of(
          entry(
              "Recovery.at\\((\\w+)\\).repairFrom\\((\\w+), depth\\)",
              "'tidelog repair $1 --from $2'"),
          entry("Recovery.at\\((\\w+)\\).accept\\((\\w+)\\)", "'tidelog repair $1 --accept $2'"),
          entry(
              "Recovery.at\\((\\w+)\\).adopt\\(SealFrom.COMMIT_INFO\\)",
              "'tidelog adopt $1 --from-commit-info'"),
          entry("Recovery.at\\((\\w+)\\).(adopt|check|repair)\\(\\w*\\)", "'tidelog $2 $1'"),
          entry("Recovery.adopt\\(SealFrom.COMMIT_INFO\\)", "'tidelog adopt --from-commit-info'"),
          entry("Recovery.check\\(Depth.CONTENT\\)", "'tidelog check --deep'"),
          entry("Recovery.repairFrom", "'tidelog repair --from'"),
          entry("Recovery.(check|repair|promote)", "'tidelog $1'"),
          entry(
              "Replication.between\\((\\w+), (\\w+)\\).withResync\\(\\).copy\\(\\)",
              "'tidelog copy $1 $2 --resync'"),
          entry("Upsert.latestBy", "--latest-by"),
          entry("Upsert.key", "--key"),
          entry(
              "give its rows with Statement.using", "as csv.`FILE`, json.`FILE` or parquet.`FILE`"),
          entry("Table.converting", "'tidelog convert'"),
          entry("Replication.(copy|verify)", "'tidelog $1'"),
          entry("Replication.withPruneAfter", "--prune-after"),
          entry("Replication.withMaterialize", "--materialize"),
          entry("Replication.withResync", "--resync"),
          entry("Replication.withPrune", "--prune"),
          entry("TableFollower.release", "'tidelog release'"),
          entry("Write.clustering", "'tidelog compact --cluster-by'"),
          entry(
              "Replication.withDamagedFilesSkipped|VacuumWindow.forced|Warehouse.promoteDespiteDamage",
              "--force"),
          entry("Maintenance.(pin|unpin)", "'tidelog $1'"),
          entry("RetentionPolicy.keep", "--count and --granularity"),
          entry("RetentionPolicy.onColumn", "--column"),
          entry("TableOptions.withConf", "--conf"),
          entry("TableOptions.withCatalog", "--catalog URL"),
          entry("a TimeBound that ends in _OR_LATEST", "--or-latest"));

  private static final List<Map.Entry<Pattern, String>> COMPILED =
      CALLS.stream().map(call -> entry(wholeWords(call.getKey()), call.getValue())).toList();

  /** How the library asks for a connector, and the flag that fetches it. */
  private static final Map<String, String> INSTALLERS =
      Map.of(
          "Add org.apache.hadoop:hadoop-aws",
          "--install-s3",
          "Add org.apache.hadoop:hadoop-azure,",
          "--install-azure",
          "Add com.google.cloud.bigdataoss:gcs-connector",
          "--install-gcs");

  private CommandWords() {}

  /** Returns a message or a remedy with each call in it replaced. */
  public static String of(String advice) {
    String text = advice;
    for (Map.Entry<Pattern, String> call : COMPILED) {
      text = call.getKey().matcher(text).replaceAll(call.getValue());
    }
    for (Map.Entry<String, String> connector : INSTALLERS.entrySet()) {
      if (text.contains(connector.getKey())) {
        return text + " For the command line, run once: ./tidelog " + connector.getValue();
      }
    }
    return text;
  }

  /** Returns the findings with their remedies in these words. */
  public static List<Finding> of(List<Finding> findings) {
    return findings.stream()
        .map(
            finding ->
                new Finding(
                    finding.code(),
                    finding.severity(),
                    finding.path(),
                    finding.version(),
                    of(finding.message()),
                    of(finding.remedy())))
        .toList();
  }

  /** A call stands alone in its sentence, so a path such as {@code /Recovery.check/} is kept. */
  private static Pattern wholeWords(String call) {
    return Pattern.compile("(?<![^ (])(?:" + call.replace(".", "\\.") + ")(?![\\w/])");
  }
}
