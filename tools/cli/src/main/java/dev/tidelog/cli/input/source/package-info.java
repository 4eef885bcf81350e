/** Input files as a stream of untyped records: encodings, CSV layouts and JSON Lines. */
@NullMarked
package dev.tidelog.cli.input.source;

import org.jspecify.annotations.NullMarked;
