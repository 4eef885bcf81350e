package dev.tidelog.cli.frame;

import dev.tidelog.Scan;
import dev.tidelog.filter.Filter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --where} condition. */
public final class Where {
  @Option(
      names = "--where",
      paramLabel = "PREDICATE",
      description = "A SQL condition, such as \"city = 'Oslo'\". Times in it are read in --zone.")
  private @Nullable String predicate;

  public boolean isGiven() {
    return predicate != null;
  }

  /** The condition, if the user gave one. */
  public Optional<Filter> filter(Session session) {
    return Optional.ofNullable(predicate).map(sql -> Filter.parse(sql, session.zone()));
  }

  /** The scan, narrowed by the condition if there is one. */
  public Scan narrow(Scan scan, Session session) {
    return filter(session).map(scan::where).orElse(scan);
  }
}
