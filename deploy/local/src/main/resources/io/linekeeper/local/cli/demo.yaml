# Written by linekeeper demo. The addresses are good for as long as the demo runs.
kafka:
  bootstrap-servers: BROKER
feeds:
  nba-odds:
    provider: sharpapi
    api-key: '${file:KEY_FILE}'
    base-url: BASE_URL
    websocket-url: WEBSOCKET_URL
    channels: [odds, ev]
    rest-lag: 2s
    requests-per-minute: 1200
  nba-lines:
    provider: unabated
    api-key: '${file:KEY_FILE}'
    base-url: BASE_URL
    leagues: [nba]
    channels: [lines, events, teams, sources]
    rest-lag: 2s
    requests-per-minute: 1200
  nba-plays:
    provider: sportradar
    api-key: '${file:KEY_FILE}'
    base-url: BASE_URL
    league: nba
    access-level: production
    channels: [events, clock]
    rest-lag: 2s
    requests-per-minute: 1200
