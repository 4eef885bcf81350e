/** The file operations that a table needs, on local disk and on Hadoop file systems. */
@NullMarked
package dev.tidelog.storage;

import org.jspecify.annotations.NullMarked;
