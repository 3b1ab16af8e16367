/**
 * The supervisor: decides when each scope of a topic is scanned, and when the topic may be called
 * live. Plain logic, with no clock and no I/O.
 */
package io.linekeeper.job.supervisor;
