/** What every command shares: common options, the terminal, reports, warnings and exit statuses. */
@NullMarked
package dev.tidelog.cli.frame;

import org.jspecify.annotations.NullMarked;
