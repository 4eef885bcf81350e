package dev.tidelog.arrow;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * Lays batches out as Arrow does: for each field, depth first, a node with its counts and then its
 * buffers. A buffer is put together on the heap, where access is cheap, and copied once.
 */
final class BatchEncoder {
  private static final int DECIMAL_BYTES = 16;
  private static final int SHORT_VALUE = 2 * Long.BYTES;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final BufferAllocator allocator;
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();
  private int[] ints = {};
  private byte[] bytes = {};

  BatchEncoder(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** The caller closes the result. */
  ArrowRecordBatch encode(ColumnBatch batch) {
    try {
      for (int i = 0; i < batch.schema().size(); i++) {
        add(batch.schema().field(i).type(), Vector.of(batch, i));
      }
      return new ArrowRecordBatch(batch.size(), List.copyOf(nodes), List.copyOf(buffers));
    } finally {
      buffers.forEach(ArrowBuf::close);
      buffers.clear();
      nodes.clear();
    }
  }

  /** A vector of nothing but nulls can stand for any type, so the type is the schema's. */
  private void add(DataType type, Vector vector) {
    if (type == PrimitiveType.VOID) {
      nodes.add(new ArrowFieldNode(vector.size(), vector.size()));
      return;
    }
    addValidity(vector);
    if (type instanceof Schema struct) {
      for (int i = 0; i < struct.size(); i++) {
        add(struct.field(i).type(), vector.member(i));
      }
    } else if (type == PrimitiveType.VARIANT) {
      add(PrimitiveType.BINARY, vector.member(1));
      add(PrimitiveType.BINARY, vector.member(0));
    } else if (type instanceof ArrayType array) {
      add(array.element(), addOffsets(vector, 1)[0]);
    } else if (type instanceof MapType map) {
      Vector[] entries = addOffsets(vector, 2);
      nodes.add(new ArrowFieldNode(entries[0].size(), 0));
      allocate(0);
      add(map.key(), entries[0]);
      add(map.value(), entries[1]);
    } else if (NumberVector.holds(type)) {
      addNumbers(
          type,
          vector instanceof NumberVector numbers ? numbers.bits() : new long[vector.size()],
          vector.size());
    } else if (type instanceof DecimalType) {
      addWideDecimals(vector);
    } else {
      addBytes(vector);
    }
  }

  private void addValidity(Vector vector) {
    int size = vector.size();
    byte[] bits = scratch((size + 7) / 8);
    int nulls = 0;
    Arrays.fill(bits, 0, (size + 7) / 8, (byte) -1);
    for (int i = vector.hasNull(0, size) ? 0 : size; i < size; i++) {
      if (vector.isNull(i)) {
        bits[i >>> 3] ^= (byte) (1 << (i & 7));
        nulls++;
      }
    }
    nodes.add(new ArrowFieldNode(size, nulls));
    allocate((size + 7) / 8).put(bits, 0, (size + 7) / 8);
  }

  /** Adds the offsets of lists, and returns the vectors that they point into. */
  private Vector[] addOffsets(Vector vector, int children) {
    int size = vector.size();
    int[] offsets = offsets(size);
    Vector[] contents = new Vector[children];
    if (vector instanceof ListVector lists) {
      for (int i = 0; i <= size; i++) {
        offsets[i] = lists.start(i);
      }
      Arrays.setAll(contents, lists::child);
    } else {
      Arrays.fill(contents, Vector.nulls(0));
    }
    addInts(offsets, size + 1);
    return contents;
  }

  private void addNumbers(DataType type, long[] bits, int size) {
    if (type instanceof DecimalType) {
      ByteBuffer out = allocate(size * DECIMAL_BYTES);
      for (int i = 0; i < size; i++) {
        out.putLong(bits[i]).putLong(bits[i] >> 63);
      }
    } else if (type == PrimitiveType.BOOLEAN) {
      byte[] packed = scratch((size + 7) / 8);
      Arrays.fill(packed, 0, (size + 7) / 8, (byte) 0);
      for (int i = 0; i < size; i++) {
        packed[i >>> 3] |= (byte) ((bits[i] & 1) << (i & 7));
      }
      allocate((size + 7) / 8).put(packed, 0, (size + 7) / 8);
    } else if (type == PrimitiveType.BYTE) {
      ByteBuffer out = allocate(size);
      for (int i = 0; i < size; i++) {
        out.put((byte) bits[i]);
      }
    } else if (type == PrimitiveType.SHORT) {
      ByteBuffer out = allocate(size * Short.BYTES);
      for (int i = 0; i < size; i++) {
        out.putShort((short) bits[i]);
      }
    } else if (type == PrimitiveType.INTEGER
        || type == PrimitiveType.FLOAT
        || type == PrimitiveType.DATE
        || type == IntervalType.YEAR_MONTH) {
      int[] narrow = offsets(size);
      for (int i = 0; i < size; i++) {
        narrow[i] = (int) bits[i];
      }
      addInts(narrow, size);
    } else {
      allocate(size * Long.BYTES).asLongBuffer().put(bits, 0, size);
    }
  }

  /**
   * Ours are big-endian and as short as they can be; Arrow's are little-endian and of one width.
   */
  private void addWideDecimals(Vector vector) {
    ByteBuffer out = allocate(vector.size() * DECIMAL_BYTES);
    for (int i = 0; i < vector.size(); i++) {
      long high = 0;
      long low = 0;
      if (vector instanceof BytesVector values && values.length(i) > 0) {
        byte[] array = values.array(i);
        int start = values.start(i);
        low = array[start] >> 7;
        high = low;
        for (int at = start; at < start + values.length(i); at++) {
          high = high << Byte.SIZE | low >>> (Long.SIZE - Byte.SIZE);
          low = low << Byte.SIZE | (array[at] & 0xff);
        }
      }
      out.putLong(low).putLong(high);
    }
  }

  private void addBytes(Vector vector) {
    int size = vector.size();
    int[] offsets = offsets(size);
    int end = 0;
    if (vector instanceof BytesVector values) {
      end = Math.toIntExact(values.bytes(0, size) - (long) Vector.VALUE_BYTES * size);
      concatenate(values, scratch(Math.addExact(end, SHORT_VALUE)), offsets);
    }
    addInts(offsets, size + 1);
    allocate(end).put(bytes, 0, end);
  }

  /** The target has room for a short value more, since such a one is copied as two whole words. */
  private static void concatenate(BytesVector values, byte[] target, int[] offsets) {
    for (int i = 0, end = 0; i < values.size(); offsets[++i] = end) {
      int length = values.length(i);
      if (length > 0) {
        byte[] source = values.array(i);
        int start = values.start(i);
        if (length <= SHORT_VALUE && start <= source.length - SHORT_VALUE) {
          WORDS.set(target, end, (long) WORDS.get(source, start));
          WORDS.set(target, end + Long.BYTES, (long) WORDS.get(source, start + Long.BYTES));
        } else {
          System.arraycopy(source, start, target, end, length);
        }
        end += length;
      }
    }
  }

  private void addInts(int[] values, int count) {
    allocate(count * Integer.BYTES).asIntBuffer().put(values, 0, count);
  }

  /** Returns zeros for the offsets of so many values. */
  private int[] offsets(int size) {
    if (ints.length <= size) {
      ints = new int[size + 1];
    }
    Arrays.fill(ints, 0, size + 1, 0);
    return ints;
  }

  private byte[] scratch(int length) {
    if (bytes.length < length) {
      bytes = new byte[Math.max(length, bytes.length + bytes.length / 2)];
    }
    return bytes;
  }

  /** Adds the next buffer, which the caller fills. */
  private ByteBuffer allocate(int length) {
    ArrowBuf buffer = allocator.buffer(length);
    buffers.add(buffer);
    return buffer.writerIndex(length).nioBuffer(0, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
