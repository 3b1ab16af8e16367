package io.linekeeper.schema.state;

/**
 * The updates of a key since its held row stopped being certain. They are kept until a scan shows
 * what the row should be.
 *
 * @param updates the stream's updates since then, merged into one; empty if the last was a removal.
 *     Under {@link Doubt#OLDER_PAGE}, the page's row.
 * @param replaces the updates take the place of a row, and are not merged into it
 * @param sinceMs a page that knows of this time lacks nothing but the updates
 * @param lastAtMs when the last of the updates came
 */
public record PendingUpdates(
    Doubt doubt, byte[] updates, boolean replaces, long sinceMs, long lastAtMs) {
  /** No update has come yet. */
  public static PendingUpdates since(Doubt doubt, long sinceMs, long lastAtMs) {
    return new PendingUpdates(doubt, new byte[] {'{', '}'}, false, sinceMs, lastAtMs);
  }
}
