/**
 * Tables as Apache Arrow. {@link dev.tidelog.arrow.TidelogArrow} is the way in. Values go between
 * the kernel's vectors and Arrow's buffers with no object for each, at any depth. That takes the
 * kernel's own vector classes, so this module needs the kernel of its own release.
 */
@org.jspecify.annotations.NullMarked
package dev.tidelog.arrow;
