/**
 * What all providers share: reconnects, paging, the request budget, holds and the bounded queue. It
 * has no thread or socket of its own, so a simulation can run it on a fake clock.
 */
package io.linekeeper.connectors.source.connection;
