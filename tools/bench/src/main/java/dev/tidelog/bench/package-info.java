/** Measures Tidelog beside Delta Kernel and plain system tools, each in a process of its own. */
@NullMarked
package dev.tidelog.bench;

import org.jspecify.annotations.NullMarked;
