/**
 * The {@code tidelog} command. {@code Main} sets up the process, lists the command groups, and
 * hands the arguments to the dispatcher in {@code frame}. Each group of commands has a package, and
 * all use the libraries' public API alone. {@code TrainingRun} is a second entry point, with which
 * the start script builds the JVM's class-data archive.
 */
@NullMarked
package dev.tidelog.cli;

import org.jspecify.annotations.NullMarked;
