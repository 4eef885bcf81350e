/** A guided tour that runs the real commands on a small table. */
@NullMarked
package dev.tidelog.cli.demo;

import org.jspecify.annotations.NullMarked;
