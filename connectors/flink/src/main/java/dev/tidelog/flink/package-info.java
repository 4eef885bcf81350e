/**
 * Tables as Flink sources and sinks, for DataStream and SQL.
 *
 * <p>The sink's writers make files, and hand them over at each checkpoint's barrier. {@code
 * CheckpointCollector} gathers them under the job's application ids and the checkpoint's number,
 * and {@code CheckpointCommitter} commits them once the checkpoint is complete. The table records
 * that number in the same commit, so a repeat after a failure does nothing.
 *
 * <p>The source's {@code Assigner} plans a snapshot's splits and gives them to the readers that
 * ask. Each {@code Assignment} counts the rows that it has sent, and goes on from there after a
 * failure. A continuous source then gives one reader a cursor, from which {@code CommitFeed} sends
 * whole commits, each followed by its time as a watermark.
 */
@org.jspecify.annotations.NullMarked
package dev.tidelog.flink;
