package io.linekeeper.sql;

/** What identifies a value in a table: a row's topic and key, or a price's feed and key. */
record RowKey(String topicOrFeed, String key) {}
