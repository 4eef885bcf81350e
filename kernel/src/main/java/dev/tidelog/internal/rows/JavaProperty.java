package dev.tidelog.internal.rows;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A record's component, or a bean's property.
 *
 * @param setter null for a component, and for a property that can only be read
 */
record JavaProperty(String name, Method getter, @Nullable Method setter) {
  private static final Pattern GETTER = Pattern.compile("(?:get|is)(\\p{Lu}.*)");

  /** Returns a class's properties in the order of its fields. The JDK's own classes have none. */
  static List<JavaProperty> of(Class<?> type) {
    if (type.isRecord()) {
      return Arrays.stream(type.getRecordComponents())
          .map(component -> new JavaProperty(component.getName(), component.getAccessor(), null))
          .toList();
    }
    List<String> fields = new ArrayList<>();
    for (Class<?> own = type;
        own != null && !own.getName().startsWith("java.");
        own = own.getSuperclass()) {
      fields.addAll(
          0,
          Arrays.stream(own.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .map(field -> field.getName())
              .toList());
    }
    // java.beans would find these too, but needs the module java.desktop.
    Map<String, JavaProperty> found = new TreeMap<>();
    for (Method getter : type.getMethods()) {
      Matcher spelling = GETTER.matcher(getter.getName());
      if (spelling.matches()
          && getter.getParameterCount() == 0
          && !getter.isBridge()
          && !Modifier.isStatic(getter.getModifiers())
          && !getter.getDeclaringClass().getName().startsWith("java.")) {
        String word = spelling.group(1);
        Optional<String> field = fields.stream().filter(word::equalsIgnoreCase).findFirst();
        Method setter = setter(type, word, getter.getReturnType());
        if (field.isPresent() || setter != null) {
          String name = field.orElse(Character.toLowerCase(word.charAt(0)) + word.substring(1));
          found.put(name, new JavaProperty(name, getter, setter));
        }
      }
    }
    return found.values().stream()
        .sorted(
            Comparator.comparingInt(
                property ->
                    fields.contains(property.name) ? fields.indexOf(property.name) : fields.size()))
        .toList();
  }

  private static @Nullable Method setter(Class<?> type, String word, Class<?> value) {
    try {
      return type.getMethod("set" + word, value);
    } catch (NoSuchMethodException readOnly) {
      return null;
    }
  }
}
