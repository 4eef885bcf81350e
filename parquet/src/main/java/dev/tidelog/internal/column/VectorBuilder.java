package dev.tidelog.internal.column;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes one vector of values that have exactly their type's Java class. Any other value fails with
 * a {@code ClassCastException}, an {@code ArithmeticException} or an {@code
 * IllegalArgumentException}. Nulls cost nothing until a value follows them, which matters for wide,
 * sparse structs.
 */
public final class VectorBuilder {
  private static final Schema VARIANT_PARTS =
      Schema.of(
          Field.of("value", PrimitiveType.BINARY), Field.of("metadata", PrimitiveType.BINARY));

  private static final int MAX_CHUNK_BYTES = 8 << 10;
  private static final int SHORT_TEXT = 32;

  /** Text of this length keeps its own array, which costs less than a copy into a chunk. */
  private static final int LONG_TEXT = 64;

  private enum Form {
    NUMBERS,
    BYTES,
    STRUCTS,
    LISTS,
    NULLS
  }

  private final DataType type;
  private final Form form;
  private final int expected;
  private final VectorBuilder[] children;

  /**
   * A switch in its place makes the JIT compiler inline every form into every other, for seconds.
   */
  private final Consumer<Object> adder;

  /** One number, to which this builder and all beneath it add their bytes. */
  private final long[] total;

  private int size;

  /** The positions before this one are in the arrays, and the rest are null. */
  private int filled;

  private boolean @Nullable [] nulls;

  /** A number's bits, a byte string's slice, or a list's length. */
  private long[] numbers = {};

  private @Nullable Object[] sources = {};

  /** Byte strings are packed into chunks, since the writer is slow to visit scattered arrays. */
  private byte[] chunk = {};

  private int chunkUsed;

  private VectorBuilder(DataType type, int expected, long[] total) {
    this.type = type;
    this.expected = expected;
    this.total = total;
    List<DataType> beneath = List.of();
    if ((type == PrimitiveType.VARIANT ? VARIANT_PARTS : type) instanceof Schema struct) {
      form = Form.STRUCTS;
      beneath = struct.fields().stream().map(Field::type).toList();
    } else if (type instanceof ArrayType array) {
      form = Form.LISTS;
      beneath = List.of(array.element());
    } else if (type instanceof MapType map) {
      form = Form.LISTS;
      beneath = List.of(map.key(), map.value());
    } else {
      form =
          NumberVector.holds(type)
              ? Form.NUMBERS
              : type == PrimitiveType.VOID ? Form.NULLS : Form.BYTES;
    }
    this.adder =
        switch (form) {
          case NUMBERS -> value -> addBits(NumberVector.bitsOf(type, value));
          case BYTES ->
              type == PrimitiveType.STRING
                  ? value -> addText((String) value)
                  : value -> addBytes(bytesOf(value));
          case STRUCTS -> this::addStruct;
          case LISTS -> this::addList;
          case NULLS -> value -> size++;
        };
    this.children = new VectorBuilder[beneath.size()];
    for (int i = 0; i < children.length; i++) {
      children[i] = new VectorBuilder(beneath.get(i), expected, total);
    }
  }

  /** Returns a builder that has room for so many values at first. */
  public static VectorBuilder of(DataType type, int expected) {
    return new VectorBuilder(type, expected, new long[1]);
  }

  public int size() {
    return size;
  }

  /** Returns about how much memory the values so far take. */
  public long bytes() {
    return total[0];
  }

  /** Adds a value or a null. A struct is a {@link Row} whose values are in its type's order. */
  public VectorBuilder add(@Nullable Object value) {
    if (value == null) {
      size++;
    } else {
      adder.accept(value);
    }
    return this;
  }

  /** Adds a value in the form of {@link NumberVector}. */
  public void addBits(long bits) {
    if (filled < size || size >= numbers.length) {
      makeRoom();
    }
    numbers[size] = bits;
    filled = ++size;
    total[0] += Vector.VALUE_BYTES;
  }

  /** Adds a copy of a value in the form of {@link BytesVector}. */
  public void addBytes(byte[] array, int start, int length) {
    reserve(length);
    System.arraycopy(array, start, chunk, chunkUsed, length);
    addSlice(length);
  }

  /**
   * Adds text as UTF-8. Short ASCII text, which is the most, needs no array of its own on the way.
   */
  public void addText(String text) {
    int length = text.length();
    if (length <= SHORT_TEXT) {
      reserve(length);
      byte[] target = chunk;
      int start = chunkUsed;
      int seen = 0;
      for (int i = 0; i < length; i++) {
        char c = text.charAt(i);
        seen |= c;
        target[start + i] = (byte) c;
      }
      if (seen < 0x80) {
        addSlice(length);
        return;
      }
    }
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    if (bytes.length < LONG_TEXT) {
      addBytes(bytes);
    } else {
      addSlice(bytes, 0, bytes.length);
    }
  }

  private void reserve(int length) {
    if (length > chunk.length - chunkUsed) {
      chunk = new byte[Math.max(length, Math.min(MAX_CHUNK_BYTES, 2 * (chunk.length + length)))];
      chunkUsed = 0;
    }
  }

  /** Adds the value that was just put into the chunk. */
  private void addSlice(int length) {
    addSlice(chunk, chunkUsed, length);
    chunkUsed += length;
  }

  private void addSlice(byte[] source, int start, int length) {
    addBits(BytesVector.slice(start, length));
    sources[size - 1] = source;
    total[0] += length;
  }

  public void addBytes(byte[] value) {
    addBytes(value, 0, value.length);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the text would cost as much as encoding it.
  private byte[] bytesOf(Object value) {
    return type instanceof DecimalType decimal
        ? NumberVector.unscaled((BigDecimal) value, decimal).unscaledValue().toByteArray()
        : (byte[]) value;
  }

  private void addStruct(Object value) {
    for (VectorBuilder member : children) {
      member.size = size;
    }
    if (type == PrimitiveType.VARIANT) {
      children[0].addBytes(((Variant) value).value());
      children[1].addBytes(((Variant) value).metadata());
    } else {
      for (int i = 0; i < children.length; i++) {
        children[i].add(((Row) value).get(i));
      }
    }
    addBits(0);
  }

  private void addList(Object value) {
    int start = children[0].size;
    if (children.length == 1) {
      ((List<?>) value).forEach(children[0]::add);
    } else {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        children[0].add(entry.getKey());
        children[1].add(entry.getValue());
      }
    }
    addBits(children[0].size - start);
  }

  /** Makes room for one more value, and marks the nulls before it. */
  private void makeRoom() {
    if (size >= numbers.length) {
      resize(Math.max(expected, size + size / 2 + 1));
    }
    markNulls();
  }

  private void resize(int capacity) {
    numbers = Arrays.copyOf(numbers, capacity);
    sources = form == Form.BYTES ? Arrays.copyOf(sources, capacity) : sources;
    nulls = nulls == null ? null : Arrays.copyOf(nulls, capacity);
  }

  private void markNulls() {
    if (filled < size) {
      nulls = nulls == null ? new boolean[numbers.length] : nulls;
      Arrays.fill(nulls, filled, size, true);
    }
  }

  /** Returns the vector. The builder must not be used again. */
  public Vector build() {
    if (filled == 0) {
      return Vector.nulls(size);
    }
    if (size > numbers.length) {
      resize(size);
    }
    markNulls();
    Vector[] beneath = new Vector[children.length];
    for (int i = 0; i < beneath.length; i++) {
      children[i].size = form == Form.STRUCTS ? size : children[i].size;
      beneath[i] = children[i].build();
    }
    return switch (form) {
      case NUMBERS, NULLS -> new NumberVector(type, size, numbers, nulls);
      case BYTES -> new BytesVector(type, size, sources, numbers, nulls);
      case STRUCTS -> new StructVector(type, size, beneath, nulls);
      case LISTS -> new ListVector(type, size, offsets(), beneath, nulls);
    };
  }

  private int[] offsets() {
    int[] offsets = new int[size + 1];
    for (int i = 0; i < size; i++) {
      offsets[i + 1] = offsets[i] + (int) numbers[i];
    }
    return offsets;
  }
}
