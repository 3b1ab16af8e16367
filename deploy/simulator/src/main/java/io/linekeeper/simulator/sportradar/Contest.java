package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** A game or a tournament. The key of each of its rows begins with its id. */
sealed interface Contest permits Game, Tournament {
  String id();

  League league();

  /** How messages and its pages describe it, with its status at that time. */
  ObjectNode header(long atMs);

  /** Its entry on the schedule. */
  default ObjectNode listing(long atMs) {
    return header(atMs);
  }

  /** A REST resource of its own as it stood at that time; null if it has none by that name. */
  @Nullable JsonNode resource(String name, long atMs);

  /** Makes one realistic change in the channel. */
  void change(String channel, long nowMs);
}
