package dev.tidelog.flink;

import dev.tidelog.WrittenFiles;
import java.util.List;

/** The files of one checkpoint. Flink keeps this until it is committed; a job has no use for it. */
public final class PendingCommit {
  private static final StateFormat<String> NAMES =
      new StateFormat<>((name, out) -> out.writeUTF(name), in -> in.readUTF());

  static final StateFormat<PendingCommit> FORMAT =
      new StateFormat<>(
          (commit, out) -> {
            out.writeUTF(commit.place.job());
            out.writeUTF(commit.place.run());
            out.writeLong(commit.place.previous());
            out.writeLong(commit.place.checkpoint());
            NAMES.writeAll(commit.key, out);
            StateFormat.FILES.writeAll(commit.files, out);
          },
          in ->
              new PendingCommit(
                  new Place(in.readUTF(), in.readUTF(), in.readLong(), in.readLong()),
                  NAMES.readAll(in),
                  StateFormat.FILES.readAll(in)));

  /**
   * Where a commit stands among its job's. The table records the checkpoint under both application
   * ids.
   *
   * @param job the id that a job keeps through savepoints. It shows commits that are missing, or
   *     that another run has made.
   * @param run the id of one submission of the job. It shows whether this very commit was made.
   * @param previous the job's last checkpoint with files before this one, or 0
   */
  record Place(String job, String run, long previous, long checkpoint) {}

  final Place place;

  /** Empty for an append. It is kept here, since a job may be restored with another key. */
  final List<String> key;

  final List<WrittenFiles> files;

  PendingCommit(Place place, List<String> key, List<WrittenFiles> files) {
    this.place = place;
    this.key = key;
    this.files = files;
  }
}
