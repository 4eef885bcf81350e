package dev.tidelog.flink;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.storage.Stores;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** Where a table is and the options of its store, in a form that Flink can send to its tasks. */
record TableAddress(String location, Map<String, String> conf) implements Serializable {
  TableAddress with(String key, String value) {
    Map<String, String> changed = new HashMap<>(conf);
    changed.put(key, value);
    return new TableAddress(location, Map.copyOf(changed));
  }

  TableOptions options() {
    TableOptions options = TableOptions.defaults();
    for (Map.Entry<String, String> option : conf.entrySet()) {
      options = options.withConf(option.getKey(), option.getValue());
    }
    return options;
  }

  Table open() {
    return Table.open(location, options());
  }

  /** Leaves the options out, since they may hold credentials. */
  @Override
  public String toString() {
    return Stores.redact(location);
  }
}
