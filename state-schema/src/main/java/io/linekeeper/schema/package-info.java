/** How a topic's keys are divided into shards, on which both events and state depend. */
package io.linekeeper.schema;
