/**
 * What every command shares. The {@code Dispatcher} finds a command by name, builds the parser of
 * that command alone, and runs it with a {@code Session}: the common options, the clock, and the
 * way to print. A command returns an {@code Exit} or throws, and {@code Failure} turns what it
 * throws into one message and a status.
 *
 * <p>Standard output holds only the result, which with {@code --json} is exactly one document even
 * if the command fails half-way. Warnings and progress go to standard error.
 */
@NullMarked
package dev.tidelog.cli.frame;

import org.jspecify.annotations.NullMarked;
