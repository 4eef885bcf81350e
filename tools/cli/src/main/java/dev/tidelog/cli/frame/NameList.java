package dev.tidelog.cli.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads comma-separated column names, where a name may hold a comma itself. */
public final class NameList {
  private static final Pattern NAME = Pattern.compile("(?:`[^`]*+`|[^,])++");

  private NameList() {}

  /** The names in the arguments. Backticks quote a name; an exact column name needs none. */
  public static List<String> split(List<String> arguments, List<String> columns) {
    List<String> names = new ArrayList<>();
    for (String argument : arguments) {
      if (columns.contains(argument)) {
        names.add(argument);
      } else {
        NAME.matcher(argument)
            .results()
            .map(match -> unquoted(match.group().strip()))
            .forEach(names::add);
      }
    }
    if (names.isEmpty() && !arguments.isEmpty()) {
      throw new UsageException("Name at least one column.");
    }
    return names;
  }

  private static String unquoted(String name) {
    boolean quoted = name.length() > 1 && name.startsWith("`") && name.endsWith("`");
    return quoted ? name.substring(1, name.length() - 1).replace("``", "`") : name;
  }
}
