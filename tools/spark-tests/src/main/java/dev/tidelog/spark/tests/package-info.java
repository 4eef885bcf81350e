/** The Spark jar on real executor processes. This module has only tests. */
package dev.tidelog.spark.tests;
