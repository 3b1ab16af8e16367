package io.linekeeper.sql;

import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * A table's only split, since a price can rest on several topics, and retractions have an order. It
 * holds no offsets: every start reads the topics from their beginning.
 *
 * @param foundTopics whether the query has ever found all its topics and their statuses
 * @param storedColumns what the rows hold, as {@link RowLayout#storedColumns} words it
 * @param rows all that the query holds
 */
record LinekeeperSplit(boolean foundTopics, String storedColumns, List<EmittedRow> rows)
    implements SourceSplit {
  static final LinekeeperSplit NEW = new LinekeeperSplit(false, "", List.of());

  @Override
  public String splitId() {
    return "table";
  }

  /** Flink logs splits. */
  @Override
  public String toString() {
    return "LinekeeperSplit of " + rows.size() + " rows";
  }
}
