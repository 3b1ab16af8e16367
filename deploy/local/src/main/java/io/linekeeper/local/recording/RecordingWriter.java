package io.linekeeper.local.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.local.LocalException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Writes a recording. A token is known to be one only after the reply that brings it has been read,
 * so each line waits in memory for a while, and is masked as it leaves.
 */
public final class RecordingWriter implements AutoCloseable {
  private static final long HOLD_MS = 30_000;
  private static final long HOLD_CHARS = 32 << 20;

  private final Deque<Line> held = new ArrayDeque<>();
  private final Path file;
  private final SecretMask mask;
  private final OutputStream out;
  private long heldChars;
  private long writtenBytes;

  /** Refuses a file that exists, which may be the only evidence of something. */
  public static void requireNew(Path file) {
    if (Files.exists(file)) {
      throw new LocalException(file + " exists already; give --record a new name.");
    }
  }

  public RecordingWriter(Path file, SecretMask mask) {
    this.file = file;
    this.mask = mask;
    try {
      out = new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));

    } catch (IOException e) {
      throw new LocalException(file + " cannot be created; check its folder and permissions.", e);
    }
  }

  public void add(Line line) {
    held.add(line);
    heldChars += line.text("body").length();
  }

  /** Call it only when the session has seen every line that was added. */
  public void writeOld(long nowMs) {
    while (!held.isEmpty() && (heldChars > HOLD_CHARS || held.element().atMs() < nowMs - HOLD_MS)) {
      writeOldest();
    }
  }

  /** Whether more lines could make the file too large to be read. Escapes lengthen a body. */
  public boolean isFull() {
    return writtenBytes + 2 * (HOLD_CHARS + Line.MAX_BODY_BYTES) > Line.MAX_FILE_BYTES;
  }

  @Override
  public void close() {
    try (out) {
      while (!held.isEmpty()) {
        writeOldest();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void writeOldest() {
    Line line = held.remove();
    heldChars -= line.text("body").length();
    byte[] bytes = (mask.apply(line) + "\n").getBytes(UTF_8);
    writtenBytes += bytes.length;
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private LocalException failure(IOException cause) {
    return new LocalException(
        file + " cannot be written (" + cause.getMessage() + "); make room, and probe again.",
        cause);
  }
}
