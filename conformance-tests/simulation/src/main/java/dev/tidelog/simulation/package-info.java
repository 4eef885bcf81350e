/** The simulation, crash and fuzz tests. This module has only tests. */
package dev.tidelog.simulation;
