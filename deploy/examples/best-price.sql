-- The best price for each game and outcome, across the books of both providers.
-- The topics are those of `linekeeper demo`; put in the broker's address that it prints.
--   sql-client.sh -j linekeeper-sql.jar -i best-price.sql
--   SELECT * FROM best_price;

-- Only prices that may be acted on now. One that loses trust, expires or is suspended is retracted.
CREATE TABLE prices (
  feed STRING,
  `key` STRING,
  event STRING,
  outcome STRING,
  inPlay BOOLEAN,
  canBeBest BOOLEAN,
  book STRING,
  american INT,
  `decimal` DECIMAL(18, 6)
) WITH (
  'connector' = 'linekeeper',
  'scan.content' = 'prices',
  -- Unabated's events and teams say which game a line is for.
  'topic' = 'linekeeper.nba-odds.odds;linekeeper.nba-lines.lines;linekeeper.nba-lines.events;linekeeper.nba-lines.teams',
  'properties.bootstrap.servers' = '127.0.0.1:9092'
);

-- An event is a game, or one provider's own id where the game is not certain. Models, delayed copies,
-- pick'em and lay prices cannot be best. When the best price goes, the next best takes its place.
CREATE VIEW best_price AS
SELECT event, outcome, inPlay, book, american, `decimal`, feed
FROM (
  SELECT *, ROW_NUMBER() OVER (
    PARTITION BY event, outcome, inPlay ORDER BY `decimal` DESC, feed, `key`) AS place
  FROM prices
  WHERE canBeBest)
WHERE place = 1;
