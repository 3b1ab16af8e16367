package io.linekeeper.connectors.providers.sportradar;

/** Leagues of one sport share the shapes of their messages and replies. */
enum Sport {
  BASEBALL,
  FOOTBALL,
  BASKETBALL,
  HOCKEY,
  GOLF
}
