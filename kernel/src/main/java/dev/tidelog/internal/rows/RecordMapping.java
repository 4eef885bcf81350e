package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.Schema;
import java.lang.ref.WeakReference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between rows and one class of records or beans. */
public final class RecordMapping {
  /** Held weakly, or a record class of the host would keep Tidelog's class loader alive. */
  private static final ClassValue<AtomicReference<WeakReference<RecordMapping>>> KNOWN =
      new ClassValue<>() {
        @Override
        protected AtomicReference<WeakReference<RecordMapping>> computeValue(Class<?> type) {
          return new AtomicReference<>(new WeakReference<>(null));
        }
      };

  private final Class<?> type;
  private final Schema schema;
  private final List<ComponentMapping> components = new ArrayList<>();
  private final List<JavaProperty> properties;

  /** Null for a bean that can be written to a table, and not read from one. */
  private final @Nullable Constructor<?> constructor;

  RecordMapping(Class<?> type, List<Class<?>> enclosing) {
    if (enclosing.contains(type)) {
      throw Refusals.invalid(
          "The class %s contains itself, which no schema can. Refer to it by a key.",
          type.getName());
    }
    this.type = type;
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    List<Field> fields = new ArrayList<>();
    this.properties = JavaProperty.of(type);
    if (properties.isEmpty() && !type.isRecord()) {
      throw Refusals.invalid(
          "The class %s is no record, and has no getter with a field or a setter. Give it those.",
          type.getName());
    }
    for (JavaProperty property : properties) {
      Method getter = opened(property.getter());
      ComponentMapping mapping =
          ComponentMapping.of(
              getter.getGenericReturnType(), type.getSimpleName() + "." + property.name(), path);
      components.add(mapping);
      Optional.ofNullable(property.setter()).ifPresent(this::opened);
      fields.add(
          new Field(
              property.name(),
              mapping.type(),
              !getter.getReturnType().isPrimitive(),
              FieldMetadata.EMPTY));
    }
    this.schema = new Schema(fields);
    this.constructor = findConstructor();
  }

  private @Nullable Constructor<?> findConstructor() {
    if (!type.isRecord() && properties.stream().anyMatch(property -> property.setter() == null)) {
      return null;
    }
    try {
      return opened(
          type.isRecord()
              ? type.getDeclaredConstructor(
                  properties.stream()
                      .map(property -> property.getter().getReturnType())
                      .toArray(Class<?>[]::new))
              : type.getDeclaredConstructor());
    } catch (NoSuchMethodException takesArguments) {
      return null;
    }
  }

  public static RecordMapping of(Class<?> type) {
    AtomicReference<WeakReference<RecordMapping>> known = KNOWN.get(type);
    RecordMapping mapping = Objects.requireNonNull(known.get()).get();
    if (mapping == null) {
      mapping = new RecordMapping(type, List.of());
      known.set(new WeakReference<>(mapping));
    }
    return mapping;
  }

  public Schema schema() {
    return schema;
  }

  public Row toRow(Object record) {
    @Nullable Object[] values = new Object[components.size()];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = components.get(i).store(properties.get(i).getter().invoke(record));
      }
    } catch (ReflectiveOperationException e) {
      throw refused("cannot be read", e);
    }
    return Row.of(schema, values);
  }

  /** Returns the column of each component, or -1 for one that has none and can be null. */
  public int[] positionsIn(Schema given) {
    if (constructor == null) {
      throw Refusals.invalid(
          "Rows cannot be read as %s. Give it a constructor without arguments, and a setter for each property.",
          type.getName());
    }
    int[] positions =
        schema.names().stream().mapToInt(name -> JavaNames.indexIn(given, name)).toArray();
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] < 0 && !schema.field(i).nullable()) {
        throw Refusals.invalid(
            "There is no column %s for a primitive in %s, only %s. Use the boxed type to get null.",
            Refusals.quote(schema.field(i).name()),
            type.getSimpleName(),
            String.join(", ", given.names()));
      }
    }
    return positions;
  }

  /**
   * Returns the columns that the components need. A class that matches none is taken for a mistake.
   */
  public List<String> columnsIn(Schema given) {
    List<String> names =
        Arrays.stream(positionsIn(given))
            .filter(position -> position >= 0)
            .mapToObj(position -> given.field(position).name())
            .toList();
    if (names.isEmpty() && !properties.isEmpty()) {
      throw Refusals.invalid(
          "%s has %s, and none of them is a column. Use one of: %s.",
          type.getSimpleName(), schema.names(), String.join(", ", given.names()));
    }
    return names;
  }

  /** Returns objects, all of one class, as rows. */
  public static Rows rows(List<?> objects) {
    if (objects.isEmpty()) {
      return Rows.of(Schema.of(), List.of());
    }
    Schema schema = of(objects.get(0).getClass()).schema();
    return JavaNames.marked(
        () ->
            Rows.of(
                schema,
                objects.stream().map(each -> of(each.getClass()).toRow(each)).iterator(),
                () -> {}));
  }

  /** Returns rows as objects, and takes the rows over. */
  public static <T> Stream<T> objects(Rows rows, Class<T> type) {
    try {
      RecordMapping mapping = of(type);
      var unused = mapping.columnsIn(rows.schema());
      int[] positions = mapping.positionsIn(rows.schema());
      return rows.stream().map(row -> type.cast(mapping.fromRow(row, positions)));
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  public Object fromRow(Row row, int[] positions) {
    @Nullable Object[] arguments = new Object[positions.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = components.get(i).load(positions[i] < 0 ? null : row.get(positions[i]));
      if (arguments[i] == null && !schema.field(i).nullable()) {
        throw Refusals.invalid(
            "The column %s holds a null, which a primitive in %s cannot. Use the boxed type.",
            schema.field(i).name(), type.getSimpleName());
      }
    }
    try {
      Constructor<?> maker = Objects.requireNonNull(constructor);
      if (type.isRecord()) {
        return maker.newInstance(arguments);
      }
      Object bean = maker.newInstance();
      for (int i = 0; i < arguments.length; i++) {
        Objects.requireNonNull(properties.get(i).setter())
            .invoke(bean, new @Nullable Object[] {arguments[i]});
      }
      return bean;
    } catch (ReflectiveOperationException e) {
      throw refused("refuses the row " + Refusals.quote(row), e);
    }
  }

  private <T extends AccessibleObject> T opened(T member) {
    if (!member.trySetAccessible()) {
      throw Refusals.invalid(
          "The class %s is closed to Tidelog. Add `opens %s to dev.tidelog;` to its module.",
          type.getName(), type.getPackageName());
    }
    return member;
  }

  private TidelogException refused(String what, ReflectiveOperationException failure) {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The class %s %s: %s. Correct the class or the data."
            .formatted(type.getName(), what, cause),
        cause);
  }
}
