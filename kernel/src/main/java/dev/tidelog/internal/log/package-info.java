/** The files of the Delta log, and their replay into the state of a version. */
@NullMarked
package dev.tidelog.internal.log;

import org.jspecify.annotations.NullMarked;
