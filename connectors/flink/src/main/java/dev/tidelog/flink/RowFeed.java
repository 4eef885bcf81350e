package dev.tidelog.flink;

import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/** The rows of one assignment, from where it left off. */
interface RowFeed extends AutoCloseable {
  /** Sends a row or a commit, and says what comes next. */
  InputStatus poll(ReaderOutput<RowData> output);

  /** Returns the assignment without what has been sent. */
  Assignment remaining();

  /** Hears that a checkpoint with this assignment is complete. */
  default void stored(Assignment assignment) {}

  @Override
  void close();
}
