package io.linekeeper.job.state;

import io.linekeeper.schema.format.FormatException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.core.io.VersionMismatchException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.StateMigrationException;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Tells state that can never be read from storage that cannot be reached just now. */
public final class DamagedState {
  /** What decoders throw at missing or wrong bytes. */
  private static final List<Class<?>> SIGNS =
      List.of(
          FormatException.class,
          FileNotFoundException.class,
          NoSuchFileException.class,
          EOFException.class,
          UTFDataFormatException.class,
          NegativeArraySizeException.class,
          VersionMismatchException.class,
          StateMigrationException.class);

  private DamagedState() {}

  /** Returns if a restart may help. */
  public static void stopJobIfShownBy(Exception failure) {
    Optional<Throwable> sign = ExceptionUtils.findThrowable(failure, DamagedState::isSign);
    if (sign.isPresent()) {
      throw new SuppressRestartsException(
          new IOException(
              "The savepoint or checkpoint is damaged, or not one that this release reads ("
                  + sign.get()
                  + "). Start from another, or from none: the job reads its topics back.",
              failure));
    }
  }

  private static boolean isSign(Throwable cause) {
    if (cause instanceof RocksDBException rocksDb) {
      return rocksDb.getStatus() != null && rocksDb.getStatus().getCode() == Status.Code.Corruption;
    }
    return SIGNS.stream().anyMatch(sign -> sign.isInstance(cause));
  }
}
