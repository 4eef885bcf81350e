package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a reader and a writer must understand. A feature list is empty below its version. */
public record Protocol(
    int minReaderVersion,
    int minWriterVersion,
    List<String> readerFeatures,
    List<String> writerFeatures)
    implements Action {
  public static final int FEATURE_READER_VERSION = 3;
  public static final int FEATURE_WRITER_VERSION = 7;

  /** Where a new table starts, before its features are added. */
  public static final Protocol BASE = new Protocol(1, 2, List.of(), List.of());

  private static final String PREVIEW = "-preview";

  /** Tells whether the protocol names a feature, or implies it by its version. */
  public boolean supports(TableFeature feature) {
    if (minWriterVersion < FEATURE_WRITER_VERSION) {
      return feature.writerVersion() <= minWriterVersion
          && feature.readerVersion() <= minReaderVersion;
    }
    return names(feature.featureName());
  }

  private boolean names(String feature) {
    for (String name : writerFeatures) {
      if (name.equalsIgnoreCase(feature)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the least protocol that has everything in this one, and the feature too. */
  public Protocol with(TableFeature feature) {
    if (supports(feature)) {
      return this;
    }
    int reader = Math.max(minReaderVersion, feature.readerVersion());
    int writer = Math.max(minWriterVersion, feature.writerVersion());
    if (writer < FEATURE_WRITER_VERSION) {
      return new Protocol(reader, writer, List.of(), List.of());
    }
    Set<String> forReaders = new LinkedHashSet<>(readerFeatures);
    Set<String> forWriters = new LinkedHashSet<>(writerFeatures);
    for (TableFeature kept : TableFeature.values()) {
      if (kept == feature || supports(kept)) {
        forWriters.add(kept.featureName());
        if (reader >= FEATURE_READER_VERSION
            && kept.scope() == TableFeature.Scope.READERS_AND_WRITERS) {
          forReaders.add(kept.featureName());
        }
      }
    }
    Protocol upgraded =
        new Protocol(reader, writer, List.copyOf(forReaders), List.copyOf(forWriters));
    boolean shreds =
        feature == TableFeature.VARIANT_SHREDDING
            || feature == TableFeature.VARIANT_SHREDDING_PREVIEW;
    if (shreds && !supports(TableFeature.VARIANT_PREVIEW)) {
      return upgraded.with(TableFeature.VARIANT);
    }
    boolean needsDomains =
        feature == TableFeature.ROW_TRACKING || feature == TableFeature.CLUSTERING;
    return needsDomains ? upgraded.with(TableFeature.DOMAIN_METADATA) : upgraded;
  }

  /**
   * Returns this protocol without a feature. As after Spark's {@code DROP FEATURE}, a legacy writer
   * version replaces the list if it implies exactly what is left.
   */
  public Protocol without(TableFeature feature) {
    List<String> left =
        new ArrayList<>(
            minWriterVersion < FEATURE_WRITER_VERSION
                ? Arrays.stream(TableFeature.values())
                    .filter(this::supports)
                    .map(TableFeature::featureName)
                    .toList()
                : writerFeatures);
    left.removeIf(feature.featureName()::equalsIgnoreCase);
    List<String> forReaders =
        readerFeatures.stream()
            .filter(name -> !name.equalsIgnoreCase(feature.featureName()))
            .toList();
    Protocol named =
        new Protocol(minReaderVersion, FEATURE_WRITER_VERSION, forReaders, List.copyOf(left));
    if (minReaderVersion >= FEATURE_READER_VERSION
        || left.stream().anyMatch(name -> TableFeature.named(name).isEmpty())) {
      return named;
    }
    for (int writer = 1; writer < FEATURE_WRITER_VERSION; writer++) {
      Protocol legacy = new Protocol(minReaderVersion, writer, List.of(), List.of());
      if (Arrays.stream(TableFeature.values())
          .allMatch(known -> legacy.supports(known) == named.supports(known))) {
        return legacy;
      }
    }
    return named;
  }

  /**
   * Returns this protocol with every feature that the metadata uses, but for those that {@link
   * TableFeature#needsPreparation}. A preview name will do.
   */
  public Protocol upgradedFor(Metadata metadata) {
    Protocol upgraded = this;
    for (TableFeature feature : TableFeature.values()) {
      String name = feature.featureName();
      if (!name.endsWith(PREVIEW)
          && !names(name + PREVIEW)
          && !feature.needsPreparation()
          && feature.isUsedBy(metadata)) {
        upgraded = upgraded.with(feature);
      }
    }
    return upgraded;
  }

  /** Fails with {@code UNSUPPORTED_FEATURE} unless Tidelog can read such a table. */
  public void requireReadable(String table) {
    if (minReaderVersion > FEATURE_READER_VERSION) {
      throw unsupported(table, "reader version " + minReaderVersion, "read");
    }
    requireKnown(readerFeatures, table, "read");
  }

  /** Fails with {@code UNSUPPORTED_FEATURE} unless Tidelog knows every writer feature. */
  public void requireKnownToWriters(String table) {
    requireReadable(table);
    if (minWriterVersion > FEATURE_WRITER_VERSION) {
      throw unsupported(table, "writer version " + minWriterVersion, "change");
    }
    requireKnown(writerFeatures, table, "change");
  }

  /** Fails with {@code UNSUPPORTED_FEATURE} unless Tidelog can commit to such a table. */
  public void requireWritable(String table, Metadata metadata) {
    requireKnownToWriters(table);
    for (TableFeature feature :
        List.of(TableFeature.ICEBERG_COMPAT_V1, TableFeature.ICEBERG_COMPAT_V2)) {
      if (feature.isUsedBy(metadata)) {
        throw unsupported(table, "the table feature " + feature.featureName(), "change");
      }
    }
    // UniForm for Hudi has no table feature, and its metadata would go stale.
    String formats = metadata.configuration().get("delta.universalFormat.enabledFormats");
    if (formats != null && !formats.isBlank()) {
      throw unsupported(
          table, "UniForm (delta.universalFormat.enabledFormats=" + formats + ")", "change");
    }
  }

  private static void requireKnown(List<String> features, String table, String verb) {
    List<String> unknown = new ArrayList<>();
    for (String name : features) {
      if (TableFeature.named(name).isEmpty()) {
        unknown.add(name);
      }
    }
    if (!unknown.isEmpty()) {
      throw unsupported(table, "the table feature " + String.join(" and ", unknown), verb);
    }
  }

  private static TidelogException unsupported(String table, String need, String verb) {
    return new TidelogException(
        ErrorCode.UNSUPPORTED_FEATURE,
        "Tidelog cannot "
            + verb
            + " "
            + table
            + ": it needs "
            + need
            + ". Use an engine that supports it, or drop the feature there.");
  }
}
