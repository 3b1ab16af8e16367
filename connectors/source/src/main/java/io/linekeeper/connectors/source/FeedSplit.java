package io.linekeeper.connectors.source;

import io.linekeeper.schema.state.Split;
import org.apache.flink.api.connector.source.SourceSplit;

/** A {@link Split} as Flink takes it. */
public record FeedSplit(Split split) implements SourceSplit {
  @Override
  public String splitId() {
    return split.id();
  }
}
