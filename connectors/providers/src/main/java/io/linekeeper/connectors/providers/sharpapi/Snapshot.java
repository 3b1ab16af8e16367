package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A stream snapshot under way. */
final class Snapshot {
  private final SessionContext context;
  private final List<Channel> channels;
  private final Set<Channel> withRows = EnumSet.noneOf(Channel.class);
  private final Set<Channel> withUnknownFrames = EnumSet.noneOf(Channel.class);
  private long odds;
  private long promisedOdds;

  Snapshot(SessionContext context, List<Channel> channels) {
    this.context = context;
    this.channels = channels;
    channels.forEach(channel -> context.table(channel.id).beginSnapshot());
  }

  boolean covers(Channel channel) {
    return channels.contains(channel);
  }

  void onChunk(Channel channel, Json frame, int rows) {
    if (rows > 0) {
      withRows.add(channel);
    }
    if (channel == Channel.ODDS) {
      odds += rows;
      promisedOdds = Math.max(promisedOdds, frame.get("total").longOr(0));
    }
  }

  /**
   * Whether fewer odds came than SharpAPI says that it sent. A sweep would then delete good rows.
   */
  boolean isShort(Json completion) {
    return covers(Channel.ODDS)
        && odds < Math.max(promisedOdds, completion.get("total_odds").longOr(0));
  }

  boolean hasNoOdds() {
    return covers(Channel.ODDS) && odds == 0;
  }

  void onUnknownFrame(Channel channel) {
    withUnknownFrames.add(channel);
  }

  /** The channels that may look empty only because their chunks have a new name. */
  List<Channel> unrecognized() {
    return channels.stream()
        .filter(channel -> withUnknownFrames.contains(channel) && !withRows.contains(channel))
        .toList();
  }

  void end() {
    channels.forEach(channel -> context.table(channel.id).endSnapshot());
  }
}
