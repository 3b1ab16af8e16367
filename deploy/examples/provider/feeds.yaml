# The made-up feed, whose protocol is at the top of ScoresProvider.java. No server for it is shipped.
#   mvn package
#   LINEKEEPER_PLUGINS=target linekeeper check feeds.yaml
feeds:
  games:                              # gives the topic linekeeper.games.scores
    provider: scores
    base-url: http://127.0.0.1:8070
    filters: {league: [nba]}
