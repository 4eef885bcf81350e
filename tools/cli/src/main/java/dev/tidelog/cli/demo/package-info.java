/**
 * A guided tour on a small table. {@code DemoScript} has the steps, and {@code DemoRunner} runs
 * each as a real command and shows what it printed. The demo damages files on purpose, so it works
 * only in a folder that is new or empty. It ends with status 1 if a claim does not hold.
 */
@NullMarked
package dev.tidelog.cli.demo;

import org.jspecify.annotations.NullMarked;
