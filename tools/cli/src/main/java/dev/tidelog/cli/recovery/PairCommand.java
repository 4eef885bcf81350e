package dev.tidelog.cli.recovery;

import dev.tidelog.Replication;
import dev.tidelog.TableOptions;
import dev.tidelog.cli.frame.KeyValues;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command whose arguments are a source and its replica. */
abstract class PairCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "The source's path or URI. It is only read.")
  private String source = "";

  @Parameters(index = "1", paramLabel = "REPLICA", description = "The replica's path or URI.")
  private String replica = "";

  @Option(
      names = "--source-conf",
      paramLabel = "KEY=VALUE",
      order = 900,
      description = "Like --conf, for the source alone. Repeatable.")
  private List<String> sourceConf = new ArrayList<>();

  @Option(
      names = "--replica-conf",
      paramLabel = "KEY=VALUE",
      order = 901,
      description = "Like --conf, for the replica alone. Repeatable.")
  private List<String> replicaConf = new ArrayList<>();

  @Mixin Recursive recursive = new Recursive();

  Replication replication(Session session) {
    TableOptions common = session.tableOptions();
    return Replication.between(
        source,
        with(common, "--source-conf", sourceConf),
        replica,
        with(common, "--replica-conf", replicaConf));
  }

  private static TableOptions with(TableOptions common, String flag, List<String> pairs) {
    TableOptions options = common;
    for (Map.Entry<String, String> pair : KeyValues.parse(flag, pairs).entrySet()) {
      options = options.withConf(pair.getKey(), pair.getValue());
    }
    return options;
  }
}
