package io.linekeeper.local.board;

import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import java.util.List;

/** Twelve topics, and the rows in them that the page's tests look at. */
final class Slate {
  static final String ODDS = "nba-odds.odds";
  static final String LINES = "nba-lines.lines";
  static final String MATCHED = "Boston Celtics at Los Angeles Lakers";
  static final String LONG_NAME = "Shai Alexander-Walker Antetokounmpo-Gilgeous Jr.";

  /** The envelope's {@code provenAt} on SharpAPI's FanDuel rows. The others are older. */
  static final long FRESH_MS = 2_000;

  private static final String START = "2027-01-02T01:00:00Z";
  private static final List<String> BOOKS =
      List.of("betmgm", "caesars", "circa", "draftkings", "fanduel", "pinnacle");

  private Slate() {}

  static JobConfig config(String broker, String prefix) {
    return ConfigFile.parse(
        """
        kafka: {bootstrap-servers: "%s", topic-prefix: %s, partitions: 1}
        feeds:
          nba-odds: {provider: sharpapi, api-key: '${env:A}', channels: [odds, ev, arbitrage]}
          nba-lines: {provider: unabated, api-key: '${env:B}', leagues: [nba], channels: [lines, events, teams, sources]}
          nba-plays: {provider: sportradar, api-key: '${env:C}', league: nba, access-level: production, channels: [events, clock]}
          nfl-odds: {provider: sharpapi, api-key: '${env:D}', channels: [odds, ev, middles]}
        """
            .formatted(broker, prefix));
  }

  static void write(ScriptedJob job) {
    for (int i = 0; i < BOOKS.size(); i++) {
      String book = BOOKS.get(i);
      moneyline(job, book, "away", 180 + i);
      moneyline(job, book, "home", -230 - i);
      for (String side : List.of("over", "under")) {
        String quote = "'selection_type':'%s','odds_american':%d,".formatted(side, -105 - 2 * i);
        odds(job, book, "total-" + side, quote + "'market_type':'total_points','line':228.5");
        odds(
            job,
            book,
            "prop-" + side,
            quote + "'market_type':'player_points','line':31.5,'player_name':'" + LONG_NAME + "'");
      }
    }
    otherGame(job, 0, "Brightwater Otters", "Ashford Comets");
    otherGame(job, 1, "Northgate Foundry", "Montañera Badgers");
    for (int game = 2; game < 12; game++) {
      otherGame(job, game, "Visitors " + game, "Hosts " + game);
    }
    writeUnabated(job);
    job.row(
        "nba-plays.events",
        "g:1",
        "'scope':'g','game':{'away':{'name':'Celtics','points':52},'home':{'name':'Lakers','points':49}},"
            + "'row':{'description':'Jayson Tatum makes a three point step back jump shot','clock':'5:54'}");
  }

  static void moneyline(ScriptedJob job, String book, String side, int price) {
    odds(
        job,
        book,
        side,
        "'market_type':'moneyline','selection_type':'%s','odds_american':%d"
            .formatted(side, price));
  }

  private static void otherGame(ScriptedJob job, int game, String away, String home) {
    odds(
        job,
        "betmgm",
        "game" + game,
        ("'event_id':'other%02d','event_start_time':'2027-01-03T01:00:00Z','away_team':'%s','home_team':'%s',"
                + "'market_type':'moneyline','selection_type':'home','odds_american':-110")
            .formatted(game, away, home));
  }

  private static void odds(ScriptedJob job, String book, String name, String fields) {
    job.row(
        ODDS,
        book + "-" + name,
        ("'provenAt':%d,'row':{'league':'nba','event_id':'bos-lal','event_start_time':'%s',"
                + "'away_team':'Boston Celtics','home_team':'Los Angeles Lakers','sportsbook':'%s',%s}")
            .formatted(book.equals("fanduel") ? FRESH_MS : 1, START, book, fields));
  }

  private static void writeUnabated(ScriptedJob job) {
    job.row("nba-lines.teams", "70", "'row':{'name':'Boston Celtics'}");
    job.row("nba-lines.teams", "71", "'row':{'name':'Los Angeles Lakers'}");
    job.row("nba-lines.sources", "2", "'row':{'name':'FanDuel'}");
    job.row(
        "nba-lines.events",
        "5",
        "'row':{'leagueId':3,'eventStart':'%s','eventTeams':[{'sideIndex':0,'teamId':70},{'sideIndex':1,'teamId':71}]}"
            .formatted(START));
    String line =
        "'scope':'%s','row':{'marketSourceId':2,'price':%d,'market':{'eventId':%d,'periodTypeId':1,'betTypeId':1,'sideIndex':%d}}";
    job.row(LINES, "1", line.formatted("nba/straight", 195, 5, 0));
    job.row(LINES, "2", line.formatted("nba/straight", -240, 5, 1));
    job.row(LINES, "3", line.formatted("nfl/straight", 333, 6, 0));
  }
}
