package io.linekeeper.sql;

/**
 * What it takes to retract a row that the query holds.
 *
 * @param rank of rows that are retracted together, the lowest goes first
 * @param columns the row as it was emitted; empty where a primary key retracts it
 */
record EmittedRow(RowKey key, double rank, byte[] columns) {}
