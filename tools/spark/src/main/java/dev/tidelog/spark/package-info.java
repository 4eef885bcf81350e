/**
 * Tidelog on Spark, in one jar whose libraries are relocated so that they cannot clash with
 * Spark's. The driver plans and commits, as any user of the library does, and {@link
 * dev.tidelog.spark.SparkRunner} sends the file work to executors. {@link
 * dev.tidelog.spark.TidelogJob} offers that to {@code spark-submit}. {@link
 * dev.tidelog.spark.TidelogExtension} puts a parser in front of Spark's, which takes the statements
 * for retention policies and passes on all others.
 */
@NullMarked
package dev.tidelog.spark;

import org.jspecify.annotations.NullMarked;
