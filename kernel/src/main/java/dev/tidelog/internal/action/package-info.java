/** The actions of the Delta format, their JSON form, and what their fields mean. */
@NullMarked
package dev.tidelog.internal.action;

import org.jspecify.annotations.NullMarked;
