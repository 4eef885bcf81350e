/**
 * JSON on Jackson's streaming API alone, since loading an ObjectMapper dominates a short command.
 */
@NullMarked
package dev.tidelog.internal.json;

import org.jspecify.annotations.NullMarked;
