/**
 * Programs to run and to copy from: a Kafka topic written to a table exactly once, and a table's
 * listener wired to Micrometer. They use the public API alone, and are no part of it.
 */
@NullMarked
package dev.tidelog.examples;

import org.jspecify.annotations.NullMarked;
