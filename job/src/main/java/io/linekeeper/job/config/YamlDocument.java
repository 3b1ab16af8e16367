package io.linekeeper.job.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses YAML into nodes, which keep their lines and leave {@code off} and {@code 007} as text. */
final class YamlDocument {
  /** Hundreds of times a large configuration; beyond it, this is some other file. */
  static final int MAX_BYTES = 1 << 20;

  /** Deeper than any Flink option written as nested keys. */
  static final int MAX_DEPTH = 16;

  private static final int MAX_ALIASES = 200;

  /** They look like a space, or like nothing, but YAML takes them for part of a word. */
  private static final Pattern FALSE_SPACE = Pattern.compile("[\\p{Zs}\\u200b&&[^ ]]");

  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'|(?:^|[ \\t])#.*");

  private YamlDocument() {}

  static Node parse(String file, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new ConfigException(file, "It is larger than 1 MiB. Give the configuration file.");
    }
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    Node root;
    try {
      StringWriter text = new StringWriter();
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      refuseFalseSpaces(file, text.toString().lines().toList());
      root = new Yaml(options).compose(new StringReader(text.toString()));
    } catch (MarkedYAMLException e) {
      boolean unfinished = String.valueOf(e.getContext()).matches(".*(simple key|quoted|flow).*");
      Mark mark =
          unfinished && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
      throw new ConfigException(file, mark.getLine() + 1, "This is not valid YAML. " + advice(e));
    } catch (YAMLException | IOException e) {
      throw new ConfigException(
          file,
          e instanceof ReaderException || e instanceof IOException
              ? "It is not UTF-8 text, or holds a control character. Save it as plain UTF-8."
              : "It nests deeper than %d levels or has over %d aliases. Flatten it."
                  .formatted(MAX_DEPTH, MAX_ALIASES));
    }
    if (root == null) {
      throw new ConfigException(file, "It is empty. Add a feeds section with at least one feed.");
    }
    return root;
  }

  /** The parser would blame a later line, or take a key and its value for one word. */
  private static void refuseFalseSpaces(String file, List<String> lines) {
    for (int i = 0; i < lines.size(); i++) {
      Matcher space = FALSE_SPACE.matcher(QUOTED_OR_COMMENT.matcher(lines.get(i)).replaceAll(""));
      if (space.find()) {
        char found = space.group().charAt(0);
        String kind = found == '\u00a0' || found == '\u202f' ? "a non-breaking" : "an unusual";
        throw new ConfigException(
            file,
            i + 1,
            "The line has %s space (U+%04X), as web pages do. Type a plain space instead."
                .formatted(kind, (int) found));
      }
    }
  }

  /** The parser's own words are never passed on, since they quote the text. */
  private static String advice(MarkedYAMLException e) {
    String said = (e.getContext() + " " + e.getProblem()).toLowerCase(Locale.ROOT);
    if (said.contains("(tab)")) {
      return "Indent with spaces, not tabs.";
    } else if (said.contains("'`'")) {
      return "Remove the ``` lines around it, or quote a value that starts with a backtick.";
    } else if (said.contains("single document")) {
      return "A second document starts here; remove the --- line.";
    } else if (said.contains("escape")) {
      return "Put a value that has backslashes in single quotes.";
    } else if (said.contains("quoted")) {
      return "Close the quote that opens here.";
    } else if (said.contains("flow")) {
      return "Close each [ and {, and between them put a ${...} reference in quotes.";
    } else if (said.contains("alias") || said.contains("tag") || said.contains("cannot start")) {
      return "Put a value that starts with punctuation in quotes.";
    }
    return "Check the indentation here and on the line above, and that a colon and a space follow"
        + " each key.";
  }
}
