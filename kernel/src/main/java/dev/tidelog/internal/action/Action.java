package dev.tidelog.internal.action;

/** One line of a commit, or one row of a checkpoint. */
public sealed interface Action
    permits FileAction,
        ChangeFile,
        Metadata,
        Protocol,
        AppTransaction,
        DomainMetadata,
        CommitInfo,
        Sidecar,
        CheckpointMetadata {}
