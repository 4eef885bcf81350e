/** Runs Tidelog's file work on Spark's executors, and adds retention policies to Spark SQL. */
@NullMarked
package dev.tidelog.spark;

import org.jspecify.annotations.NullMarked;
