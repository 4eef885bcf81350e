package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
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
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Converts between one record class and rows. */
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
  private final List<Method> accessors = new ArrayList<>();
  private final Constructor<?> constructor;

  RecordMapping(Class<?> type, List<Class<?>> enclosing) {
    if (enclosing.contains(type)) {
      throw Refusals.invalid(
          "The record %s contains itself, which no schema can. Refer to it by a key.",
          type.getName());
    }
    this.type = type;
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    List<Field> fields = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      ComponentMapping mapping =
          ComponentMapping.of(
              component.getGenericType(), type.getSimpleName() + "." + component.getName(), path);
      components.add(mapping);
      accessors.add(opened(component.getAccessor()));
      fields.add(
          new Field(
              component.getName(),
              mapping.type(),
              !component.getType().isPrimitive(),
              FieldMetadata.EMPTY));
    }
    this.schema = new Schema(fields);
    try {
      this.constructor =
          opened(
              type.getDeclaredConstructor(
                  accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new)));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Every record has a canonical constructor", e);
    }
  }

  public static RecordMapping of(Class<? extends Record> type) {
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
        values[i] = components.get(i).store(accessors.get(i).invoke(record));
      }
    } catch (ReflectiveOperationException e) {
      throw refused("cannot be read", e);
    }
    return Row.of(schema, values);
  }

  /** Returns the column of each component. */
  public int[] positionsIn(Schema given) {
    return schema.names().stream().mapToInt(given::position).toArray();
  }

  public Object fromRow(Row row, int[] positions) {
    @Nullable Object[] arguments = new Object[positions.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = components.get(i).load(row.get(positions[i]));
      if (arguments[i] == null && !schema.field(i).nullable()) {
        throw Refusals.invalid(
            "The column %s holds a null, which a primitive in %s cannot. Use the boxed type.",
            schema.field(i).name(), type.getSimpleName());
      }
    }
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw refused("refuses the row " + Refusals.quote(row), e);
    }
  }

  private <T extends AccessibleObject> T opened(T member) {
    if (!member.trySetAccessible()) {
      throw Refusals.invalid(
          "The record %s is closed to Tidelog. Add `opens %s to dev.tidelog;` to its module.",
          type.getName(), type.getPackageName());
    }
    return member;
  }

  private TidelogException refused(String what, ReflectiveOperationException failure) {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The record %s %s: %s. Correct the record or the data."
            .formatted(type.getName(), what, cause),
        cause);
  }
}
