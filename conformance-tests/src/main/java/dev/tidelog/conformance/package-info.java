/** Runs the specification's vectors against any implementation of the Delta log. */
@NullMarked
package dev.tidelog.conformance;

import org.jspecify.annotations.NullMarked;
