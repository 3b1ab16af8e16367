package io.linekeeper.local.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The example provider's made-up feed, on loopback. An event's id is its place in the history. */
final class ScoresServer implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final ScheduledExecutorService heartbeat = Executors.newSingleThreadScheduledExecutor();
  private final Map<String, String> rows = new TreeMap<>();
  private final List<String> history = new ArrayList<>();
  private final List<HttpExchange> streams = new ArrayList<>();
  private int oldestCursor;
  private int version;
  private int resumes;
  private boolean down;

  @SuppressWarnings("FutureReturnValueIgnored") // The heartbeat ends with its executor.
  ScoresServer() throws IOException {
    server.createContext("/scores", this::page);
    server.createContext("/stream", this::stream);
    server.start();
    heartbeat.scheduleWithFixedDelay(() -> broadcast(":\n\n"), 0, 200, TimeUnit.MILLISECONDS);
  }

  String baseUrl() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  synchronized Map<String, String> rows() {
    return Map.copyOf(rows);
  }

  /** How many streams began with a cursor that was honoured. */
  synchronized int resumes() {
    return resumes;
  }

  synchronized void score(String id, int points) {
    scoreUnannounced(id, points);
    announce("score", rows.get(id));
  }

  synchronized void scoreUnannounced(String id, int points) {
    rows.put(id, "{\"id\":\"%s\",\"version\":%d,\"points\":%d}".formatted(id, ++version, points));
  }

  synchronized void remove(String id) {
    rows.remove(id);
    announce("removed", "{\"id\":\"%s\",\"version\":%d}".formatted(id, ++version));
  }

  /** Closes the streams, and answers everything with an error until {@link #comeBack}. */
  synchronized void drop() {
    down = true;
    streams.forEach(HttpExchange::close);
    streams.clear();
  }

  synchronized void forgetHistory() {
    oldestCursor = history.size();
  }

  synchronized void comeBack() {
    down = false;
  }

  @Override
  public void close() {
    heartbeat.shutdownNow();
    server.stop(0);
  }

  private synchronized void page(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(down ? 503 : 200, 0);
      send(exchange, down ? "{}" : "{\"scores\":[" + String.join(",", rows.values()) + "]}");
    }
  }

  private synchronized void stream(HttpExchange exchange) throws IOException {
    if (down) {
      page(exchange);
      return;
    }
    String cursor = exchange.getRequestHeaders().getFirst("Last-Event-ID");
    boolean resumed = cursor != null && Integer.parseInt(cursor) >= oldestCursor;
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    if (resumed) {
      resumes++;
      history.stream().skip(Integer.parseInt(cursor)).forEach(event -> send(exchange, event));
    }
    send(exchange, event(history.size(), "ready", "{\"resumed\":" + resumed + "}"));
    streams.add(exchange);
  }

  private void announce(String name, String data) {
    String event = event(history.size() + 1, name, data);
    history.add(event);
    broadcast(event);
  }

  private synchronized void broadcast(String text) {
    streams.removeIf(stream -> !send(stream, text));
  }

  private static String event(int id, String name, String data) {
    return "id: " + id + "\nevent: " + name + "\ndata: " + data + "\n\n";
  }

  /** False if the client has gone. */
  private static boolean send(HttpExchange exchange, String text) {
    try {
      exchange.getResponseBody().write(text.getBytes(UTF_8));
      exchange.getResponseBody().flush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
