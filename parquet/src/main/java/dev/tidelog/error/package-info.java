/**
 * What Tidelog throws. Every refusal or failure is an unchecked {@link
 * dev.tidelog.error.TidelogException}. Its {@link dev.tidelog.error.ErrorCode} is stable and meant
 * for programs; its message is for people, names the cause and the remedy, and may change. Only
 * {@code OUTCOME_UNKNOWN} leaves open whether a commit was made. After a {@link
 * dev.tidelog.error.ConflictException}, the operation can be run again on the latest version.
 */
@NullMarked
package dev.tidelog.error;

import org.jspecify.annotations.NullMarked;
