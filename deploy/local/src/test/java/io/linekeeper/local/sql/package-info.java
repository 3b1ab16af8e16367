/** The SQL source in running queries, and the helpers that let any test run one. */
package io.linekeeper.local.sql;
