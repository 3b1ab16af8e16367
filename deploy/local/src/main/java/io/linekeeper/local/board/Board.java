package io.linekeeper.local.board;

import io.linekeeper.client.TopicFollower;
import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Topics;
import java.net.URI;

/** A running board. It waits for topics that do not exist yet, and for a broker that is away. */
public final class Board implements AutoCloseable {
  private final BoardServer server;
  private final TopicFollower follower;
  private final Thread noticeReader;

  private Board(BoardServer server, TopicFollower follower, Thread noticeReader) {
    this.server = server;
    this.follower = follower;
    this.noticeReader = noticeReader;
  }

  /** Starts with the mappings' own tables of books. */
  public static Board start(JobConfig config, int port) {
    return start(config, BookOverrides.NONE, port);
  }

  /** Serves the page on loopback at once. Port 0 takes a free one. */
  public static Board start(JobConfig config, BookOverrides books, int port) {
    Notices notices = new Notices();
    Screen screen = new Screen(config, books, notices);
    BoardServer server = new BoardServer(port, screen::view);
    TopicFollower follower;
    try {
      follower = TopicFollower.start(config.kafka().clientProperties(), screen.topics(), screen);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    Thread reader =
        new Thread(new NoticeReader(new Topics(config.kafka()), notices), "board-notices");
    reader.setDaemon(true);
    reader.start();
    return new Board(server, follower, reader);
  }

  public URI url() {
    return server.url();
  }

  @Override
  public void close() {
    server.close();
    noticeReader.interrupt();
    follower.close();
    try {
      noticeReader.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
