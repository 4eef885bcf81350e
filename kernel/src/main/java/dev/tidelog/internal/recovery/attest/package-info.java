/**
 * Signed evidence of a table's history. An {@code Inventory} lists the digest and time of every
 * commit, and the digest of every live file, as lines of text. A statement gives the digest of each
 * table's inventory, and only the statement is signed. {@code InventoryCheck} holds a table against
 * an inventory item by item, so that what cleanup and vacuum take costs the proof of those items
 * alone. The rules ATTEST-1 and on in the specification define the format.
 */
@NullMarked
package dev.tidelog.internal.recovery.attest;

import org.jspecify.annotations.NullMarked;
