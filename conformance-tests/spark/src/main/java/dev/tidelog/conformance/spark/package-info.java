/** Turns taken with Spark on the same tables. This module has only tests. */
package dev.tidelog.conformance.spark;
