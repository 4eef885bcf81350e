package dev.tidelog.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.WrittenFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Gathers all writers' files into one pending commit for each checkpoint. Its state is the job's
 * application id and its last checkpoint with files.
 */
final class CheckpointCollector extends AbstractStreamOperator<CommittableMessage<PendingCommit>>
    implements OneInputStreamOperator<
        CommittableMessage<WrittenFiles>, CommittableMessage<PendingCommit>> {
  private static final long serialVersionUID = 1;

  private final SinkSettings settings;
  private final ArrayList<WrittenFiles> files = new ArrayList<>();

  /**
   * Drawn when the job is built, and so the same in each attempt. Flink's own job id can be
   * configured to repeat.
   */
  private final UUID drawn = UUID.randomUUID();

  private String job = "";
  private String run = "";
  private long lastWithFiles;
  private long lastCheckpoint;

  CheckpointCollector(SinkSettings settings) {
    this.settings = settings;
  }

  private ListState<Tuple2<String, Long>> state() throws Exception {
    return getOperatorStateBackend()
        .getListState(
            new ListStateDescriptor<>(
                "job-1", Types.<Tuple2<String, Long>>TUPLE(Types.STRING, Types.LONG)));
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    job =
        "tidelog.flink.1/"
            + UUID.nameUUIDFromBytes(
                (drawn + "/" + getRuntimeContext().getJobInfo().getJobId()).getBytes(UTF_8));
    run = job + "/run";
    lastCheckpoint = context.getRestoredCheckpointId().orElse(0);
    for (Tuple2<String, Long> restored : state().get()) {
      // A run that resumes anyway starts a record of its own, against which later runs are checked
      // again.
      if (!settings.resumesAnyway() || restored.f0.equals(job)) {
        job = restored.f0;
        lastWithFiles = restored.f1;
      }
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    state().update(List.of(Tuple2.of(job, lastWithFiles)));
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<WrittenFiles>> element) {
    if (element.getValue() instanceof CommittableWithLineage<WrittenFiles> written) {
      files.add(written.getCommittable());
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    emit(checkpoint);
  }

  /** The last files belong to whichever checkpoint comes next. */
  @Override
  public void finish() {
    emit(lastCheckpoint + 1);
  }

  private void emit(long checkpoint) {
    lastCheckpoint = checkpoint;
    if (!files.isEmpty()) {
      PendingCommit commit =
          new PendingCommit(
              new PendingCommit.Place(job, run, lastWithFiles, checkpoint),
              settings.key(),
              List.copyOf(files));
      output.collect(new StreamRecord<>(new CommittableSummary<>(0, 1, checkpoint, 1, 0)));
      output.collect(new StreamRecord<>(new CommittableWithLineage<>(commit, checkpoint, 0)));
      lastWithFiles = checkpoint;
      files.clear();
    }
  }
}
