package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Request;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;
import okio.ByteString;

/** A loopback server that answers byte by byte, so that it can also answer wrongly. */
final class ScriptedServer implements AutoCloseable {
  static final int TEXT = 0x81;
  static final int CLOSE = 0x88;
  static final int PING = 0x89;

  interface Script {
    void play(Peer peer) throws Exception;
  }

  /** The head of each request. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  /** How many connections the script is done with. */
  final AtomicInteger finished = new AtomicInteger();

  private final ServerSocket server;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> new Thread(task, "scripted-server"));

  ScriptedServer(ServerSocketFactory factory, Script script) throws IOException {
    server = factory.createServerSocket(0, 200, InetAddress.getLoopbackAddress());
    threads.execute(() -> accept(script));
  }

  int port() {
    return server.getLocalPort();
  }

  Request request(String scheme) {
    return Request.get(URI.create(scheme + "://127.0.0.1:" + port() + "/s3cret?key=s3cret"));
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }

  private void accept(Script script) {
    try {
      while (true) {
        Socket socket = server.accept();
        sockets.add(socket);
        threads.execute(() -> serve(socket, script));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket socket, Script script) {
    try (socket) {
      Peer peer = new Peer(socket);
      requests.add(peer.head);
      script.play(peer);
    } catch (Exception hungUp) {
      // Many scripts write until the client hangs up. The tests judge what the client heard.
    } finally {
      finished.incrementAndGet();
    }
  }

  static final class Peer {
    final Socket socket;
    final DataInputStream in;
    final String head;

    Peer(Socket socket) throws IOException {
      this.socket = socket;
      this.in = new DataInputStream(socket.getInputStream());
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      while (!bytes.toString(ISO_8859_1).endsWith("\r\n\r\n")) {
        bytes.write(in.readByte());
      }
      this.head = bytes.toString(ISO_8859_1);
    }

    String header(String name) {
      return head.lines()
          .filter(line -> line.startsWith(name + ": "))
          .map(line -> line.substring(name.length() + 2))
          .findFirst()
          .orElse("");
    }

    Peer write(byte[] bytes) throws IOException {
      socket.getOutputStream().write(bytes);
      return this;
    }

    Peer write(String text) throws IOException {
      return write(text.getBytes(UTF_8));
    }

    Peer respond(int status, String... headers) throws IOException {
      write("HTTP/1.1 " + status + " X\r\n");
      for (String header : headers) {
        write(header + "\r\n");
      }
      return write("\r\n");
    }

    Peer chunk(String text) throws IOException {
      return write(Integer.toHexString(text.getBytes(UTF_8).length) + "\r\n" + text + "\r\n");
    }

    /** Accepts the stream that was asked for, whichever its framing. */
    Peer accept() throws IOException {
      return isWebSocket()
          ? upgrade("Sec-WebSocket-Protocol: v1")
          : respond(200, "Transfer-Encoding: chunked", "Content-Type: " + header("Accept"));
    }

    /** Sends one frame of the stream that was asked for. */
    Peer send(String json) throws IOException {
      return isWebSocket()
          ? frame(TEXT, json.getBytes(UTF_8))
          : chunk(
              header("Accept").endsWith("event-stream") ? "data: " + json + "\n\n" : json + "\n");
    }

    Peer upgrade(String extraHeader) throws IOException {
      String key = header("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
      String accept = "Sec-WebSocket-Accept: " + ByteString.encodeUtf8(key).sha1().base64();
      return respond(101, "Upgrade: websocket", "Connection: Upgrade", accept, extraHeader);
    }

    Peer frameHeader(int firstByte, long length) throws IOException {
      return length < 126
          ? write(new byte[] {(byte) firstByte, (byte) length})
          : write(
              ByteBuffer.allocate(10)
                  .put((byte) firstByte)
                  .put((byte) 127)
                  .putLong(length)
                  .array());
    }

    Peer frame(int firstByte, byte[] payload) throws IOException {
      return frameHeader(firstByte, payload.length).write(payload);
    }

    /** The client's next short frame, as its first byte in hex and its payload. */
    String readFrame() throws IOException {
      int firstByte = in.readUnsignedByte();
      byte[] payload = new byte[in.readUnsignedByte() & 0x7F];
      byte[] mask = in.readNBytes(4);
      in.readFully(payload);
      for (int i = 0; i < payload.length; i++) {
        payload[i] ^= mask[i % 4];
      }
      return Integer.toHexString(firstByte) + " " + new String(payload, ISO_8859_1);
    }

    void awaitHangUp() throws IOException {
      in.readAllBytes();
    }

    private boolean isWebSocket() {
      return !header("Sec-WebSocket-Key").isEmpty();
    }
  }
}
