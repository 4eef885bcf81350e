/** What Tidelog throws, grouped by what the caller can do about it. */
@NullMarked
package dev.tidelog.error;

import org.jspecify.annotations.NullMarked;
