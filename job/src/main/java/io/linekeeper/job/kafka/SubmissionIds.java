package io.linekeeper.job.kafka;

import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ids of job submissions, which a status calls its {@code owner}. They sort by the time of
 * submission, and the newest owns a topic.
 */
public final class SubmissionIds {
  private static final Pattern ID = Pattern.compile("(\\d{13})-[0-9a-f]{8}");

  /** An id from further in the future than this is a mistake, and must not lock a topic. */
  private static final long MAX_SKEW_MS = 5 * 60_000;

  private SubmissionIds() {}

  public static String next() {
    return String.format(
        Locale.ROOT, "%013d-%08x", System.currentTimeMillis(), new Random().nextInt());
  }

  static boolean isNewer(String other, String own) {
    return submittedAtMs(other) > 0 && other.compareTo(own) > 0;
  }

  /** Zero for anything but a plausible id. */
  static long submittedAtMs(String owner) {
    Matcher id = ID.matcher(owner);
    long atMs = id.matches() ? Long.parseLong(id.group(1)) : 0;
    return atMs < System.currentTimeMillis() + MAX_SKEW_MS ? atMs : 0;
  }
}
