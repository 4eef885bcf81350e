/** Operations that change a table: each writes its data files and then makes one commit. */
@NullMarked
package dev.tidelog.internal.write;

import org.jspecify.annotations.NullMarked;
