package dev.tidelog;

import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.VersionChecksum;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A table at one version. It is immutable and thread-safe, and usable while its table is open. */
public final class Snapshot {
  private final TableContext context;
  private final LogState state;

  Snapshot(TableContext context, LogState state) {
    this.context = context;
    this.state = CatalogRules.requireCurrent(state.requireReadable());
  }

  /** How many data files a version has, and their total size. */
  public record Size(long numFiles, long sizeBytes) {}

  /** How far a snapshot is behind its table, in versions and between the two commit times. */
  public record Lag(long versions, Duration time) {}

  /** Returns the version. */
  public long version() {
    return state.version();
  }

  /** Returns when the version was committed. */
  public CommitTime time() {
    return context.timeline().timeOf(version());
  }

  /** Returns the id that the table got when it was created, which its copies share. */
  public String tableId() {
    return state.metadata().id();
  }

  /** Returns the columns. */
  public Schema schema() {
    return state.metadata().schema();
  }

  /** Returns the names of the partition columns. */
  public List<String> partitionColumns() {
    return state.metadata().partitionColumns();
  }

  /** Returns the table properties. */
  public Map<String, String> properties() {
    return state.metadata().configuration();
  }

  /** Returns the table features that the protocol names or implies, in order of name. */
  public List<String> features() {
    Protocol protocol = state.protocol();
    Stream<String> implied =
        Stream.of(TableFeature.values()).filter(protocol::supports).map(TableFeature::featureName);
    return Stream.concat(implied, protocol.writerFeatures().stream()).distinct().sorted().toList();
  }

  /** Returns the last version that an application has written. */
  public OptionalLong applicationVersion(String applicationId) {
    AppTransaction transaction = state.transactions().get(applicationId);
    return transaction == null ? OptionalLong.empty() : OptionalLong.of(transaction.version());
  }

  /** Returns a metadata domain's configuration. */
  public Optional<String> domain(String name) {
    return Optional.ofNullable(state.domains().get(name)).map(DomainMetadata::configuration);
  }

  /** Counts the data files. A large table's count comes from its checksum file where it has one. */
  public Size size() {
    VersionChecksum summary = VersionChecksum.summarize(state);
    return new Size(summary.numFiles(), summary.sizeBytes());
  }

  /** Asks the store how far the table has moved on since this version. */
  public Lag lag() {
    CommitTimes times = context.timeline().upTo(context.log().latest());
    long latest = times.head().version();
    return new Lag(
        latest - version(),
        Duration.between(times.of(version()).timestamp(), times.of(latest).timestamp()));
  }

  /** Begins a query for this version's rows or files. */
  public Scan scan() {
    return new Scan(state.cached());
  }

  /** Begins a file-level transaction that reads this version. */
  public Transaction transaction() {
    return new Transaction(context, state);
  }

  TableContext context() {
    return context;
  }

  LogState state() {
    return state;
  }

  @Override
  public String toString() {
    return context.root() + " at version " + version();
  }
}
