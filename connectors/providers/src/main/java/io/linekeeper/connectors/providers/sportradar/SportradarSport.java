package io.linekeeper.connectors.providers.sportradar;

/** Leagues of one sport share the shapes of their messages and replies. */
enum SportradarSport {
  BASEBALL,
  FOOTBALL,
  BASKETBALL,
  HOCKEY,
  GOLF
}
