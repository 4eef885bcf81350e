package dev.tidelog.ingest;

import java.util.List;
import org.slf4j.LoggerFactory;

/** Hears how a load goes. Methods run on the thread that surveys the files or reads the rows. */
public interface InputListener {
  /** A pass over all the files. */
  enum Pass {
    SURVEY,
    LOAD
  }

  /** A file loads, but perhaps not as it was meant. By default this is logged through SLF4J. */
  default void warning(String message, List<Suggestion> suggestions) {
    LoggerFactory.getLogger("dev.tidelog").warn("{}", message);
  }

  /** A pass has come this far into the text files. It may go back to the start of a file. */
  default void progress(Pass pass, long bytes, long totalBytes) {}

  /** The current pass is over, whether or not it succeeded. */
  default void passEnded() {}
}
