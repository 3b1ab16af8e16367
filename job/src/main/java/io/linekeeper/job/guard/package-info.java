/**
 * The guard: holds each key's current row, decides whether an update from the stream or from REST
 * replaces it, and tells the supervisor what it finds. Plain logic, with no clock and no I/O.
 */
package io.linekeeper.job.guard;
