package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Moves a change from the version that it was prepared on to a later one, as far as the table's
 * definition goes. Two differences do not contradict it: properties that it does not depend on, and
 * the very definition that it would have set itself.
 */
final class Rebase {
  private final LogState basis;
  private final boolean appends;
  private final Change change;
  private final Metadata metadata;
  private final Protocol protocol;

  Rebase(Change prepared, LogState basis, LogState head) {
    this.basis = basis;
    this.appends =
        prepared.reads().isNothing()
            && prepared.removed().isEmpty()
            && prepared.actions().stream().allMatch(Rebase::fitsAnAppend);
    Metadata wanted = Stamper.metadata(basis, prepared);
    if (prepared.all(Metadata.class).isEmpty() || head.metadata().equals(basis.metadata())) {
      this.change = prepared;
      this.metadata = basis.metadata();
      this.protocol = basis.protocol();
      return;
    }
    Metadata merged = withIgnoredPropertiesOf(head.metadata(), wanted);
    // Two writers that reach the same identity mark have given out the same numbers.
    boolean alreadySet =
        merged.equals(head.metadata())
            && !TableFeature.IDENTITY_COLUMNS.isUsedBy(merged)
            && Stamper.protocol(basis, prepared).equals(head.protocol());
    List<Action> actions = new ArrayList<>(prepared.actions());
    actions.replaceAll(action -> action instanceof Metadata ? merged : action);
    actions.removeIf(
        action -> alreadySet && (action instanceof Metadata || action instanceof Protocol));
    this.change = prepared.withActions(actions);
    this.metadata = alreadySet ? head.metadata() : basis.metadata();
    this.protocol = alreadySet ? head.protocol() : basis.protocol();
  }

  /** Returns the change to commit on the head, provided that no winner contradicts it. */
  Change change() {
    return change;
  }

  /** Tells whether the change only adds rows, and perhaps their columns, having read none. */
  boolean isAppend() {
    return appends;
  }

  /** Tells whether the change is still valid under a winner's metadata. */
  boolean accepts(Metadata winning) {
    return differsOnlyInIgnoredProperties(winning, metadata)
        || differsOnlyInIgnoredProperties(winning, basis.metadata());
  }

  boolean accepts(Protocol winning) {
    return winning.equals(protocol) || winning.equals(basis.protocol());
  }

  private static boolean fitsAnAppend(Action action) {
    return action instanceof AppTransaction
        || action instanceof Metadata
        || action instanceof Protocol
        || (action instanceof AddFile add && add.dataChange());
  }

  /** No change depends on a pin. An append depends on none of Tidelog's own properties. */
  private boolean isIgnored(String property) {
    return property.startsWith(
        appends ? TableProperties.TIDELOG_PREFIX : TableProperties.PIN_PREFIX);
  }

  private boolean differsOnlyInIgnoredProperties(Metadata first, Metadata second) {
    return first.equals(second) || withoutIgnored(first).equals(withoutIgnored(second));
  }

  private Metadata withoutIgnored(Metadata whole) {
    Map<String, String> properties = new HashMap<>(whole.configuration());
    properties.keySet().removeIf(this::isIgnored);
    return whole.withConfiguration(properties);
  }

  /** A metadata action replaces every property, so it must carry what the winners set or unset. */
  private Metadata withIgnoredPropertiesOf(Metadata head, Metadata own) {
    Map<String, String> before = basis.metadata().configuration();
    Set<String> keys = new HashSet<>(before.keySet());
    keys.addAll(head.configuration().keySet());
    Metadata merged = own;
    for (String key : keys) {
      String value = head.configuration().get(key);
      if (isIgnored(key) && !Objects.equals(value, before.get(key))) {
        merged = merged.withProperty(key, value);
      }
    }
    return merged;
  }
}
