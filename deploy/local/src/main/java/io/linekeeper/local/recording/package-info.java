/** The file in which a probe keeps all that passed between it and a provider, less the secrets. */
package io.linekeeper.local.recording;
