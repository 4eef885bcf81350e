package dev.tidelog.internal.log;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reconciled actions that describe a table apart from its files: the latest of each wins. */
record TableActions(
    @Nullable Protocol protocol,
    @Nullable Metadata metadata,
    Map<String, AppTransaction> transactions,
    Map<String, DomainMetadata> domains) {
  static final TableActions NONE = new TableActions(null, null, Map.of(), Map.of());

  TableActions after(List<Action> actions) {
    Protocol newProtocol = protocol;
    Metadata newMetadata = metadata;
    Map<String, AppTransaction> newTransactions = null;
    Map<String, DomainMetadata> newDomains = null;
    for (Action action : actions) {
      if (action instanceof Protocol changed) {
        newProtocol = changed;
      } else if (action instanceof Metadata changed) {
        newMetadata = changed;
      } else if (action instanceof AppTransaction transaction) {
        newTransactions =
            newTransactions == null ? new LinkedHashMap<>(transactions) : newTransactions;
        newTransactions.put(transaction.appId(), transaction);
      } else if (action instanceof DomainMetadata domain) {
        newDomains = newDomains == null ? new LinkedHashMap<>(domains) : newDomains;
        newDomains.compute(domain.domain(), (name, old) -> domain.removed() ? null : domain);
      }
    }
    return new TableActions(
        newProtocol,
        newMetadata,
        newTransactions == null ? transactions : Collections.unmodifiableMap(newTransactions),
        newDomains == null ? domains : Collections.unmodifiableMap(newDomains));
  }
}
