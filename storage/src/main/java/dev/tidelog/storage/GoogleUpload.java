package dev.tidelog.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * An upload through Google's connector, which feeds its requests from a pipe and has no abort.
 * Closing the pipe publishes what it has had, and so does interrupting its writer. So the writer is
 * a thread of this upload's own. If that ends with the pipe open, the pipe breaks and the upload
 * fails.
 */
final class GoogleUpload extends Upload {
  private static final int PRECONDITION_FAILED = 412;
  private static final int MAX_RACES = 8;

  /** How Google's client begins the message of a failed request. */
  private static final Pattern STATUS = Pattern.compile("(\\d{3}) ?([^\\n]*)");

  private interface Step {
    void run() throws IOException;
  }

  private final FileSystem fs;
  private final Path target;
  private final boolean overwrite;
  private @Nullable ExecutorService writer;
  private @Nullable OutputStream pipe;

  /** Unless it may overwrite, a taken name is a {@link FileAlreadyExistsException}. */
  GoogleUpload(FileSystem fs, Path target, boolean overwrite) {
    this.fs = fs;
    this.target = target;
    this.overwrite = overwrite;
  }

  @Override
  void sendWhole(UploadBuffer content) throws IOException {
    for (int races = 1; ; races++) {
      try {
        sendPart(content);
        finishParts();
        return;
      } catch (FileAlreadyExistsException changed) {
        // The connector overwrites only the generation that it saw, so a rival can get between.
        if (!overwrite || races == MAX_RACES) {
          throw changed;
        }
      } finally {
        abortParts();
      }
    }
  }

  @Override
  void sendPart(UploadBuffer part) throws IOException {
    onWriter(
        () -> {
          if (pipe == null) {
            pipe = fs.create(target, overwrite);
          }
          pipe.write(part.array(), 0, part.size());
        });
  }

  @Override
  void finishParts() throws IOException {
    onWriter(() -> requireNonNull(pipe).close());
    abortParts();
  }

  @Override
  void abortParts() {
    if (writer != null) {
      writer.shutdown();
    }
    writer = null;
    pipe = null;
  }

  private void onWriter(Step step) throws IOException {
    if (writer == null) {
      writer =
          Executors.newSingleThreadExecutor(
              task -> {
                Thread thread = new Thread(task, "tidelog-upload");
                thread.setDaemon(true);
                return thread;
              });
    }
    try {
      CompletableFuture.runAsync(
              () -> {
                try {
                  step.run();
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              },
              writer)
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw failure(e);
    }
  }

  /** The connector's exception types are relocated in its jar, so their messages have to tell. */
  private IOException failure(CompletionException e) throws IOException {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof FileAlreadyExistsException
          || cause instanceof org.apache.hadoop.fs.FileAlreadyExistsException) {
        return new FileAlreadyExistsException(target.toString());
      }
      Matcher answer = STATUS.matcher(String.valueOf(cause.getMessage()));
      if (answer.lookingAt() && cause.getClass().getSimpleName().endsWith("ResponseException")) {
        int status = Integer.parseInt(answer.group(1));
        if (status == PRECONDITION_FAILED) {
          return new FileAlreadyExistsException(target.toString());
        } else if (RefusedException.isRefusal(status)) {
          // An upload is one session, and a refused session publishes nothing later.
          return RefusedException.of(
              "Google", status, answer.group(2), pipe == null || !fs.exists(target), cause);
        }
      }
    }
    // A write into a pipe whose upload has lost the race fails with no status.
    return !overwrite && pipe != null && fs.exists(target)
        ? new FileAlreadyExistsException(target.toString())
        : new IOException("Cannot upload " + target + ": " + e.getMessage(), e);
  }
}
