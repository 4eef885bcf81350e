package dev.tidelog.bench;

import java.io.IOException;

/** The workloads, each of which gives one or more rows of the table. */
enum Workload {
  COMMITS,
  WARM_COMMITS,
  LOOKUPS,
  LOOKUP_READS,
  FILES,
  CHECKPOINTS,
  DESCRIBE,
  ROWS,
  SINK,
  FOLLOW,
  ARROW,
  LOADS,
  REWRITES,
  MERGE,
  MERGE_GROWTH,
  COPY,
  WAREHOUSE,
  MILLION_COMMITS,
  WRITER_HEAP,
  HEAP_LIMITS;

  Iterable<Result> run(Bench bench) throws IOException {
    return switch (this) {
      case COMMITS -> new CommitWorkloads(bench).rates();
      case WARM_COMMITS -> new CommitWorkloads(bench).warmRates();
      case LOOKUP_READS -> new LookupReads().count(bench.fixtures());
      case LOOKUPS -> new LogWorkloads(bench).lookups();
      case FILES -> new LogWorkloads(bench).files();
      case CHECKPOINTS -> new LogWorkloads(bench).checkpoints();
      case DESCRIBE -> new LogWorkloads(bench).describe();
      case ROWS -> new DataWorkloads(bench).rows();
      case SINK -> SinkWorkloads.run(bench);
      case FOLLOW -> FollowProbe.run(bench);
      case ARROW -> ArrowProbe.besideDuckDb(bench);
      case LOADS -> new DuckDbWorkloads(bench).loads();
      case REWRITES -> new DuckDbWorkloads(bench).rewrites();
      case MERGE -> new MergeWorkloads(bench).besideSpark();
      case MERGE_GROWTH -> new MergeWorkloads(bench).growth();
      case WAREHOUSE -> new WarehouseWorkloads(bench).all();
      case COPY -> new DataWorkloads(bench).copy();
      case MILLION_COMMITS -> new GrowthWorkloads(bench).millionCommits();
      case WRITER_HEAP -> new GrowthWorkloads(bench).writerHeap();
      case HEAP_LIMITS -> new GrowthWorkloads(bench).heapLimits();
    };
  }
}
