package dev.tidelog.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** What both engines are asked to do. A text result is an answer that they must agree on. */
interface Contender {
  int CHECKPOINT_INTERVAL = 100;

  /** The engines. */
  enum Name {
    TIDELOG,
    KERNEL;

    Contender start() {
      return this == TIDELOG ? new TidelogContender() : new KernelContender();
    }
  }

  /** Selects the files of one partition whose statistics allow an id in a range. */
  record Selection(LocalDate day, long firstId, long lastId) {}

  /** Creates a table of one column, and commits one file at a time, checkpoints included. */
  void commitFiles(Path table, int commits) throws IOException;

  /** Opens a handle that turns epoch milliseconds into versions. */
  LongUnaryOperator versionsByTime(Path table);

  /** Opens a new handle and sums up the files, with their statistics unless it is selecting. */
  String files(Path table, Optional<Selection> selection) throws IOException;

  void checkpoint(Path table) throws IOException;

  /** Returns the version, its time, the number of files and their size. */
  String describe(Path table) throws IOException;

  /** Creates a table and appends {@link MixedRows} in one commit. */
  void appendRows(Path table, int rows) throws IOException;

  /** Does the same from column vectors. */
  void appendBatches(Path table, int rows) throws IOException;

  /** Reads every value of a table of {@link MixedRows}, and returns their digest. */
  String scanRows(Path table) throws IOException;
}
