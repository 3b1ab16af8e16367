/** Plays a probe's recording on the wire. It knows the documented lines, and no provider. */
package io.linekeeper.simulator.playback;
