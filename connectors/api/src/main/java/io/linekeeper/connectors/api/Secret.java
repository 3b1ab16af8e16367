package io.linekeeper.connectors.api;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a secret is found: {@code ${env:NAME}}, {@code ${NAME}} or {@code ${file:PATH}}. */
public record Secret(boolean inFile, String location) implements Serializable {
  /** Finds references, also inside longer text. */
  public static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:(?:env:)?([A-Za-z_][A-Za-z0-9_]*)|file:([^}]+))}");

  /** The secret that the text refers to, or null if the text is no reference. */
  public static @Nullable Secret parse(String text) {
    Matcher reference = REFERENCE.matcher(text);
    if (!reference.matches()) {
      return null;
    }
    return reference.group(1) == null
        ? new Secret(true, reference.group(2))
        : new Secret(false, reference.group(1));
  }

  /** Reads it now. The exception's message names the cause and the next step, never the value. */
  public String read() throws IOException {
    String value;
    try {
      value = inFile ? Files.readString(Path.of(location)) : System.getenv(location);
    } catch (IOException e) {
      throw new IOException(
          "The secret file "
              + location
              + " cannot be read as UTF-8 text. Create it, or let this user read it.");
    }
    // Editors add a byte-order mark and a line end, and neither is part of any key.
    String secret = value == null ? "" : value.replace("\uFEFF", "").strip();
    if (secret.isEmpty()) {
      throw new IOException(
          inFile
              ? "The secret file " + location + " is empty. Put the secret in it."
              : "The environment variable " + location + " is not set. Set it where the job runs.");
    }
    return secret;
  }

  @Override
  public String toString() {
    return "${" + (inFile ? "file:" : "env:") + location + "}";
  }
}
