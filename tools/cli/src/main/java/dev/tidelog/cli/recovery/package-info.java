/**
 * The commands that copy, verify and repair tables. A source is the table that is followed, a
 * replica is its copy, and a finding is one thing that is wrong or worth knowing. The library
 * judges; these commands print its findings with the command that carries out each remedy. {@code
 * check} and {@code verify} only read, and end with status 1 if a finding is an error.
 */
@NullMarked
package dev.tidelog.cli.recovery;

import org.jspecify.annotations.NullMarked;
