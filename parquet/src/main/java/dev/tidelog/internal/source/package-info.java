/**
 * What a source of rows can tell the kernel beyond its public type. The public types implement it,
 * so it must not depend on them.
 */
@NullMarked
package dev.tidelog.internal.source;

import org.jspecify.annotations.NullMarked;
