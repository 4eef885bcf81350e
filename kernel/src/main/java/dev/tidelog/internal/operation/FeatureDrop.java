package dev.tidelog.internal.operation;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.Constraint;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes a writer feature out of the protocol, in one commit with whatever the table holds of it.
 */
public final class FeatureDrop {
  private static final Set<TableFeature> DROPPABLE =
      EnumSet.of(
          TableFeature.CHECK_CONSTRAINTS,
          TableFeature.DOMAIN_METADATA,
          TableFeature.IN_COMMIT_TIMESTAMP,
          TableFeature.MATERIALIZE_PARTITION_COLUMNS,
          TableFeature.ROW_TRACKING);

  private FeatureDrop() {}

  /**
   * Plans the commit.
   *
   * @param withoutTimestamps makes the change that drops {@code inCommitTimestamp}, which must also
   *     seal the commits' times
   */
  public static PreparedChange plan(
      Job job, String name, Function<LogState, Change> withoutTimestamps) {
    LogState basis = job.basis();
    TableFeature feature =
        TableFeature.named(name)
            .filter(basis.protocol()::supports)
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "%s has no table feature %s. Name one of: %s.",
                        basis.root(),
                        Refusals.quote(name),
                        names(
                            Stream.of(TableFeature.values()).filter(basis.protocol()::supports))));
    if (!DROPPABLE.contains(feature)) {
      boolean needsHistory =
          feature.scope() == TableFeature.Scope.READERS_AND_WRITERS
              || feature == TableFeature.CHECKPOINT_PROTECTION;
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The table feature %s cannot be dropped%s. These can: %s."
              .formatted(
                  feature.featureName(),
                  needsHistory
                      ? " by Tidelog, since readers of the history depend on it. Try Spark"
                      : "",
                  names(DROPPABLE.stream())));
    }
    if (feature == TableFeature.IN_COMMIT_TIMESTAMP) {
      return new PreparedChange(withoutTimestamps.apply(basis), 0, 0);
    }
    List<Action> actions =
        switch (feature) {
          case ROW_TRACKING -> withoutRowIds(basis);
          case MATERIALIZE_PARTITION_COLUMNS ->
              List.of(
                  basis
                      .metadata()
                      .withProperty("delta.enableMaterializePartitionColumnsFeature", null));
          default -> {
            requireUnused(basis, feature);
            yield List.of(basis.metadata());
          }
        };
    return new PreparedChange(Change.of("DROP FEATURE", actions).dropping(feature), 0, 0);
  }

  private static void requireUnused(LogState basis, TableFeature feature) {
    Set<String> users = new TreeSet<>();
    if (feature == TableFeature.CHECK_CONSTRAINTS) {
      basis.metadata().configuration().keySet().stream()
          .filter(Constraint::isConstraint)
          .forEach(users::add);
    } else {
      Stream.of(TableFeature.ROW_TRACKING, TableFeature.CLUSTERING)
          .filter(basis.protocol()::supports)
          .forEach(user -> users.add("the feature " + user.featureName()));
      basis.domains().keySet().forEach(domain -> users.add("the domain " + domain));
    }
    if (!users.isEmpty()) {
      throw Refusals.invalid(
          "The table feature %s is in use by %s. Drop that first.",
          feature.featureName(), String.join(", ", users));
    }
  }

  /** Files that kept their ids would share them with new files, should the feature come back. */
  private static List<Action> withoutRowIds(LogState basis) {
    List<Action> actions =
        new ArrayList<>(List.of(RowTracking.withoutProperties(basis.metadata())));
    Optional.ofNullable(basis.domains().get(DomainMetadata.ROW_TRACKING))
        .ifPresent(
            mark -> actions.add(new DomainMetadata(mark.domain(), mark.configuration(), true)));
    try (Stream<AddFile> files = basis.files()) {
      files
          .filter(file -> file.baseRowId() != null || file.defaultRowCommitVersion() != null)
          .forEach(file -> actions.add(file.withRowIds(null, null).withDataChange(false)));
    }
    return actions;
  }

  private static String names(Stream<TableFeature> features) {
    return features.map(TableFeature::featureName).collect(Collectors.joining(", "));
  }
}
