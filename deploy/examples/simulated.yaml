# yaml-language-server: $schema=linekeeper.schema.json
# All three providers, served by the simulators:
#   linekeeper simulate
#   SIMULATOR_KEY=any linekeeper run simulated.yaml
feeds:
  nba-odds:
    provider: sharpapi
    api-key: ${env:SIMULATOR_KEY}
    base-url: http://127.0.0.1:8090
    websocket-url: ws://127.0.0.1:8090
    rest-lag: 2s
    requests-per-minute: 1200
  nba-lines:
    provider: unabated
    api-key: ${env:SIMULATOR_KEY}
    base-url: http://127.0.0.1:8090
    leagues: [nba]
    channels: [lines, events, teams, sources]
    rest-lag: 2s
    requests-per-minute: 1200
  nba-plays:
    provider: sportradar
    api-key: ${env:SIMULATOR_KEY}
    base-url: http://127.0.0.1:8090
    league: nba
    access-level: production
    rest-lag: 2s
    requests-per-minute: 1200
