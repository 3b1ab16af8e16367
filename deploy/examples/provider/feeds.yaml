# yaml-language-server: $schema=../linekeeper.schema.json
# The made-up feed, whose protocol is at the top of ScoresProvider.java:
#   mvn package
#   LINEKEEPER_PLUGINS=target linekeeper check feeds.yaml
feeds:
  games:                              # gives the topic linekeeper.games.scores
    provider: scores
    base-url: http://127.0.0.1:8070
    filters: {league: [nba]}
