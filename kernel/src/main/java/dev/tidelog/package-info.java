/** Delta Lake tables whose history stays true. Start at {@link dev.tidelog.Table}. */
@NullMarked
package dev.tidelog;

import org.jspecify.annotations.NullMarked;
