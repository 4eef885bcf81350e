/**
 * Many tables at once. A warehouse is any folder with tables beneath it, and has no record of its
 * own: {@link dev.tidelog.internal.warehouse.TableSearch} finds the tables anew each time, and
 * {@link dev.tidelog.internal.warehouse.EachTable} runs the same work on each, a bounded number at
 * a time, so that one table's failure stops no other.
 */
package dev.tidelog.internal.warehouse;
