/**
 * Text for people and JSON for scripts. Names, paths and values come from tables and files that
 * anyone may have written, so whatever reaches a terminal passes through {@code Printable}, which
 * escapes control characters. The libraries' messages name no flag or command; {@code Hints} adds
 * the flags for the loader's suggestions, and {@code CommandWords} replaces the Java calls that
 * other advice names.
 */
@NullMarked
package dev.tidelog.cli.text;

import org.jspecify.annotations.NullMarked;
