package io.linekeeper.sql;

/** What identifies a row or a price among all the topics of a table. */
record RowKey(String topic, String key) {}
