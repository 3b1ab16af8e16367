/**
 * JSON as bytes: Jackson checks it once, and from then on it is sliced and spliced, never rebuilt.
 */
package io.linekeeper.connectors.api.json;
