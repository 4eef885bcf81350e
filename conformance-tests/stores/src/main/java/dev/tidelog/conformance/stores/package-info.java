/** One suite on local disk, HDFS and S3. This module has only tests. */
package dev.tidelog.conformance.stores;
