/**
 * Keeping an old version from cleanup and vacuum.
 *
 * <p>A pin is a table property, and lasts until it is removed; {@code PinHistory} notices one that
 * another engine has dropped. A hold lasts while a pin or a restore is being committed. Holds and
 * the deleters' intents are both a {@code Claim}: each side writes its own and then reads the
 * other's, so of two that race at least one sees the other.
 */
@NullMarked
package dev.tidelog.internal.pins;

import org.jspecify.annotations.NullMarked;
