package io.linekeeper.local.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Peer;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.Stream;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Predicate;

/** Stands before a simulated provider, and fails in ways that repeat a request's credentials. */
final class Echo extends SimulatedProvider {
  /** Goes with every echo, to show where one has reached. */
  static final String WORD = "youSaid";

  /** How it fails. */
  enum Mode {
    /** Anything but a stream gets a 500. */
    SERVER_ERROR,
    /** A stream opens, and brings garbage, an error and a close. */
    GARBAGE,
    /** Everything is redirected to a path that nobody serves. */
    REDIRECT,
    UNAUTHORIZED
  }

  private final Route route;
  private final String apiKey;
  private final Predicate<Request> providers;
  private volatile Mode mode;

  Echo(Route route, String apiKey, SimulatedProvider provider) {
    super("echo of " + route, List.of(), Scenario.SLATE, 0);
    this.route = route;
    this.apiKey = apiKey;
    this.providers = provider::serves;
  }

  /** Until this is called, the provider answers. */
  void fail(Mode next) {
    mode = next;
  }

  @Override
  public boolean serves(Request request) {
    // SharpAPI has two feeds here, and each of its requests says whose it is.
    boolean ours =
        route.provider().equals("sharpapi")
            ? request.toString().contains(apiKey)
            : providers.test(request);
    return mode != null
        && ours
        && (mode != Mode.GARBAGE || route.opensStream(request))
        && (mode != Mode.SERVER_ERROR || !route.opensStream(request));
  }

  @Override
  protected void serve(Request request, Peer peer, long nowMs) {
    // The credentials come first, so that no cut can spare them.
    String echo = WORD + " " + apiKey + " " + request.query() + " " + request.headers();
    ObjectNode error = Json.object().put("type", "error").put("message", echo).put("code", echo);
    error.putObject("error").put("message", echo).put("code", "internal_error");
    error.putArray("messages").add(echo);
    switch (mode) {
      case GARBAGE -> babble(request, peer, echo, error);
      case SERVER_ERROR -> peer.respond(Response.json(500, error));
      case UNAUTHORIZED -> peer.respond(Response.json(401, error));
      case REDIRECT ->
          peer.respond(
              Response.of(302, "text/plain", echo)
                  .withHeader(
                      "Location",
                      request.otherOrigin() + "/moved?to=" + URLEncoder.encode(echo, UTF_8)));
    }
  }

  private void babble(Request request, Peer peer, String echo, ObjectNode error) {
    Stream stream =
        switch (route) {
          case SHARPAPI_WEBSOCKET ->
              open(
                  peer,
                  Stream.Framing.WEBSOCKET,
                  request.header("Sec-WebSocket-Protocol").split(",", -1)[0]);
          case SHARPAPI_SSE, UNABATED_SSE -> open(peer, Stream.Framing.SSE);
          case SPORTRADAR_PUSH -> open(peer, Stream.Framing.JSON_LINES);
        };
    String data = route == Route.UNABATED_SSE ? "market_line_update" : "odds:update";
    stream.send(new Frame(data, null, "{\"data\": " + apiKey + " " + echo + "}"));
    stream.send(new Frame(data, null, echo));
    stream.send(Frame.event(apiKey, Json.object().put("type", apiKey)));
    stream.send(Frame.event("error", error));
    stream.close(4567, WORD + " " + apiKey);
  }

  @Override
  protected void advanceOwn(long nowMs) {}

  @Override
  protected Frame spell(Frame frame) {
    return frame;
  }

  @Override
  public void step(long nowMs) {}

  @Override
  public String create(String channel, long nowMs) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void update(String channel, String key, ObjectNode fields, long nowMs) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void remove(String channel, String key, long nowMs) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected List<Fault> ownFaults() {
    return List.of();
  }

  @Override
  protected void injectOwn(Fault fault, long nowMs) {}

  @Override
  protected Response failure(int status, long nowMs) {
    throw new UnsupportedOperationException();
  }
}
