package io.linekeeper.schema.format;

/** A value of a stored format. Its pinned bytes go by the name of its class. */
record Sample<T>(Format<T> format, T value) {
  @Override
  public String toString() {
    return value.getClass().getSimpleName();
  }
}
