package dev.tidelog.internal.recovery.audit;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.DataSchema;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.recovery.Fingerprints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A table's actions other than its files, as a walk of the log or a checkpoint has them. */
final class Definition {
  private final Map<String, Long> transactions = new HashMap<>();
  private final Map<String, String> domains = new HashMap<>();
  private @Nullable Protocol protocol;
  private @Nullable Metadata metadata;
  private long protocolPrint;
  private long metadataPrint;

  static Definition of(List<Action> actions) {
    Definition definition = new Definition();
    actions.forEach(definition::apply);
    return definition;
  }

  void apply(Action action) {
    if (action instanceof Protocol changed) {
      protocol = changed;
      protocolPrint =
          Fingerprints.of(
              changed.minReaderVersion()
                  + " "
                  + changed.minWriterVersion()
                  + new TreeSet<>(changed.readerFeatures())
                  + new TreeSet<>(changed.writerFeatures()));
    } else if (action instanceof Metadata changed) {
      metadata = changed;
      metadataPrint =
          Fingerprints.mix(
              Fingerprints.of(
                  changed.id() + changed.partitionColumns() + changed.schemaString().json()),
              Fingerprints.of(changed.configuration()));
    } else if (action instanceof AppTransaction transaction) {
      transactions.put(transaction.appId(), transaction.version());
    } else if (action instanceof DomainMetadata domain) {
      domains.compute(
          domain.domain(), (name, old) -> domain.removed() ? null : domain.configuration());
    }
  }

  Optional<Protocol> protocol() {
    return Optional.ofNullable(protocol);
  }

  Optional<Metadata> metadata() {
    return Optional.ofNullable(metadata);
  }

  /** Returns null if that is not known, or is beyond this release. */
  @Nullable DataSchema dataSchema() {
    try {
      return protocol == null || metadata == null ? null : DataSchema.of(protocol, metadata);
    } catch (TidelogException unknownColumnMapping) {
      return null;
    }
  }

  boolean isComplete() {
    return protocol != null && metadata != null;
  }

  boolean hasInCommitTimestamps() {
    return protocol != null
        && metadata != null
        && metadata.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS)
        && protocol.supports(TableFeature.IN_COMMIT_TIMESTAMP);
  }

  /** Returns the fingerprint of the protocol and the metadata. */
  long print() {
    return Fingerprints.mix(protocolPrint, metadataPrint);
  }

  /**
   * Tells whether a checkpoint says the same. It may have let transactions expire, if the table
   * ever allowed that.
   */
  boolean isHeldBy(Definition checkpoint, boolean transactionsExpire) {
    return print() == checkpoint.print()
        && domains.equals(checkpoint.domains)
        && (transactionsExpire || transactions.equals(checkpoint.transactions));
  }
}
