package dev.tidelog.internal.action;

/** The mark of a V2 checkpoint. */
public record CheckpointMetadata(long version) implements Action {}
