package io.linekeeper.connectors.api;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One feed's keys, as the user wrote them. A key that nobody asks for is refused afterwards, so a
 * provider asks for every key that it takes, every time.
 */
public interface Options {
  /** The scalar at the key, or null if it is not set. */
  @Nullable String text(String key);

  /** The list at the key, a scalar being a list of one; empty if it is not set. */
  List<String> list(String key);

  /** The mapping of names to lists at the key, sorted by name; empty if it is not set. */
  Map<String, List<String>> lists(String key);

  Duration duration(String key, Duration fallback);

  /** A positive whole number. */
  long count(String key, long fallback);

  boolean flag(String key, boolean fallback);

  /** One of the allowed words, in their spelling. With no fallback, the key is required. */
  String choice(String key, List<String> allowed, @Nullable String fallback);

  /** Distinct allowed words, in the order of {@code allowed}. */
  List<String> choices(String key, List<String> allowed, List<String> fallback);

  /** Refuses any name of the mapping at the key that is not allowed, and suggests the nearest. */
  void allowNames(String key, Collection<String> allowed);

  /**
   * The exception to throw for a bad value. The feed's name and the line are added.
   *
   * @param problem the cause and the fix, as sentences
   */
  RuntimeException refuse(String key, String problem);
}
