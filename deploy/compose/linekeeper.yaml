# yaml-language-server: $schema=../examples/linekeeper.schema.json
# The job of compose.yaml. The broker is a reference, so that the file also serves the host:
#   KAFKA_SERVERS=127.0.0.1:9092 linekeeper status linekeeper.yaml
kafka:
  bootstrap-servers: ${env:KAFKA_SERVERS}
feeds:
  nba-odds:
    provider: sharpapi
    api-key: ${env:SIMULATOR_KEY}
    base-url: http://simulator:8090
    websocket-url: ws://simulator:8090
    allow-plain-http: true
    rest-lag: 2s
    requests-per-minute: 1200
  nba-lines:
    provider: unabated
    api-key: ${env:SIMULATOR_KEY}
    base-url: http://simulator:8090
    allow-plain-http: true
    leagues: [nba]
    channels: [lines, events, teams, sources]
    rest-lag: 2s
    requests-per-minute: 1200
  nba-plays:
    provider: sportradar
    api-key: ${env:SIMULATOR_KEY}
    base-url: http://simulator:8090
    allow-plain-http: true
    league: nba
    access-level: production
    rest-lag: 2s
    requests-per-minute: 1200
