/**
 * What a catalog supplies so that Tidelog can use its tables, after the Delta protocol's
 * "Catalog-managed tables".
 *
 * <p>A writer first <em>stages</em> a commit, as a file under a name that nobody else uses. The
 * catalog then <em>ratifies</em> one staged file for each version, and that is the moment of the
 * commit. Last, the file is <em>published</em>: copied to its usual place in the log, after which
 * the catalog may forget it. Tidelog does all the work on files, and settles lost replies. A
 * catalog only answers for names and versions.
 */
@NullMarked
package dev.tidelog.catalog;

import org.jspecify.annotations.NullMarked;
