package io.linekeeper.local.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Standard output that remembers why a write failed, which a {@code PrintWriter} does not. */
final class StandardOutput extends FilterOutputStream {
  private volatile @Nullable String failure;

  StandardOutput() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      failure = String.valueOf(e.getMessage());
      throw e;
    }
  }

  /** Null if all was written, or if the reader wanted no more, as {@code head} does. */
  @Nullable String failure() {
    return "Broken pipe".equals(failure) ? null : failure;
  }
}
