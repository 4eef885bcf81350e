package dev.tidelog.flink;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.table.data.RowData;

/**
 * Slows rows down so that checkpoints fall among them, and fails the job once at each planted
 * point. The mini-cluster shares this JVM's statics.
 */
final class Faults extends RichMapFunction<RowData, RowData>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1;

  enum Point {
    BEFORE_ANY_CHECKPOINT,
    DURING_A_CHECKPOINT,
    WHEN_A_CHECKPOINT_COMPLETES,
    AFTER_A_COMMIT
  }

  static final Queue<Point> PLANTED = new ConcurrentLinkedQueue<>();

  /** While this is set, rows trickle, so that the input does not end. */
  static final AtomicBoolean SLOW = new AtomicBoolean();

  private int rows;
  private int completedWithRows;

  private static synchronized void reach(Point point) {
    if (PLANTED.peek() == point) {
      throw new IllegalStateException("Planted: " + PLANTED.remove());
    }
  }

  @Override
  public RowData map(RowData row) throws InterruptedException {
    if (++rows > 10) {
      reach(Point.BEFORE_ANY_CHECKPOINT);
    }
    if (completedWithRows > 1) {
      reach(Point.AFTER_A_COMMIT);
    }
    if (SLOW.get() || !PLANTED.isEmpty()) {
      Thread.sleep(10);
    }
    return row;
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) {
    if (rows > 0 && completedWithRows > 0) {
      reach(Point.DURING_A_CHECKPOINT);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    if (rows > 0 && ++completedWithRows > 1) {
      reach(Point.WHEN_A_CHECKPOINT_COMPLETES);
    }
  }

  @Override
  public void initializeState(FunctionInitializationContext context) {}
}
