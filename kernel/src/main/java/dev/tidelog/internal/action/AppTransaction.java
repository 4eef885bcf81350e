package dev.tidelog.internal.action;

import org.jspecify.annotations.Nullable;

/** The {@code txn} action: how far an application has written. */
public record AppTransaction(String appId, long version, @Nullable Long lastUpdated)
    implements Action {}
