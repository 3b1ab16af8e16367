package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterEach;

/** A transport and its servers, closed after each test. */
abstract class TransportFixture {
  static final Duration PATIENT = Duration.ofMinutes(1);

  HttpTransport transport = new HttpTransport();
  private final List<ScriptedServer> servers = new ArrayList<>();

  @AfterEach
  void closeAll() throws IOException {
    transport.close();
    for (ScriptedServer server : servers) {
      server.close();
    }
  }

  ScriptedServer serve(ScriptedServer.Script script) throws IOException {
    return serve(ServerSocketFactory.getDefault(), script);
  }

  ScriptedServer serve(ServerSocketFactory factory, ScriptedServer.Script script)
      throws IOException {
    ScriptedServer server = new ScriptedServer(factory, script);
    servers.add(server);
    return server;
  }

  Heard call(Request request) {
    Heard heard = new Heard();
    transport.call(request, PATIENT, heard);
    return heard;
  }

  Heard open(Request request, Framing framing) {
    Heard heard = new Heard();
    transport.open(request, framing, heard);
    return heard;
  }

  Heard open(ScriptedServer server, Framing framing) {
    return open(server.request(framing == Framing.WEBSOCKET ? "ws" : "http"), framing);
  }
}
