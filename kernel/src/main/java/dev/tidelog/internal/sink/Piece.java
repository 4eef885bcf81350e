package dev.tidelog.internal.sink;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One partition's share of a batch.
 *
 * @param after the offset that the table must have before the batch, or -1 for none
 * @param last the offset that it has afterwards
 */
record Piece(
    String partition,
    long after,
    long last,
    List<Chunk> chunks,
    CompletableFuture<Void> committed) {}
