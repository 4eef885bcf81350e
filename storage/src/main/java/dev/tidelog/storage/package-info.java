/**
 * The file operations that a table needs. A {@link dev.tidelog.storage.Store} is the files beneath
 * one root, and knows nothing of Delta. Its one strong promise is {@code createIfAbsent}: of all
 * who race for a name, one publishes a whole file and the others are told so. Every commit rests on
 * that.
 *
 * <p>Each kind keeps the promise its own way: local disk by a hard link, HDFS and Azure by a rename
 * that cannot overwrite, S3 and Google Cloud Storage by a conditional write. Any other file system
 * is read-only, unless the user promises a single writer. {@link dev.tidelog.storage.Stores} picks
 * the kind from a location, and loads Hadoop only for one that is not local.
 */
@NullMarked
package dev.tidelog.storage;

import org.jspecify.annotations.NullMarked;
