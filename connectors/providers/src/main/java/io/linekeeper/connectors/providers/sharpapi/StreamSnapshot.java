package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A stream snapshot under way. */
final class StreamSnapshot {
  private final SessionContext context;
  private final List<SharpApiChannel> channels;
  private final Set<SharpApiChannel> withRows = EnumSet.noneOf(SharpApiChannel.class);
  private final Set<SharpApiChannel> withUnknownFrames = EnumSet.noneOf(SharpApiChannel.class);
  private long odds;
  private long promisedOdds;

  StreamSnapshot(SessionContext context, List<SharpApiChannel> channels) {
    this.context = context;
    this.channels = channels;
    channels.forEach(channel -> context.table(channel.id).beginSnapshot());
  }

  boolean covers(SharpApiChannel channel) {
    return channels.contains(channel);
  }

  void onChunk(SharpApiChannel channel, Json frame, int rows) {
    if (rows > 0) {
      withRows.add(channel);
    }
    if (channel == SharpApiChannel.ODDS) {
      odds += rows;
      promisedOdds = Math.max(promisedOdds, frame.get("total").longOr(0));
    }
  }

  /**
   * Whether fewer odds came than SharpAPI says that it sent. A sweep would then delete good rows.
   */
  boolean isShort(Json completion) {
    return covers(SharpApiChannel.ODDS)
        && odds < Math.max(promisedOdds, completion.get("total_odds").longOr(0));
  }

  boolean hasNoOdds() {
    return covers(SharpApiChannel.ODDS) && odds == 0;
  }

  void onUnknownFrame(SharpApiChannel channel) {
    withUnknownFrames.add(channel);
  }

  /** The channels that may look empty only because their chunks have a new name. */
  List<SharpApiChannel> unrecognized() {
    return channels.stream()
        .filter(channel -> withUnknownFrames.contains(channel) && !withRows.contains(channel))
        .toList();
  }

  void end() {
    channels.forEach(channel -> context.table(channel.id).endSnapshot());
  }
}
