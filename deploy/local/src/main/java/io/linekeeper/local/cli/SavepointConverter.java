package io.linekeeper.local.cli;

import io.linekeeper.local.DataFolder;
import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a savepoint's folder, given as a path or as the {@code file:} URI that Flink prints. */
final class SavepointConverter implements ITypeConverter<Path> {
  @Override
  public Path convert(String text) {
    Path folder = local(text);
    if (!SavepointFolder.isSavepoint(folder)) {
      throw new TypeConversionException(
          folder
              + " is not a savepoint, so give a folder that holds a file "
              + DataFolder.METADATA);
    }
    return folder;
  }

  private static Path local(String text) {
    if (text.matches("(?!file:)\\w{2,}://.*")) {
      throw new TypeConversionException(
          "only a local savepoint can be read, so copy it here first");
    }
    Path given = Path.of(text.replaceFirst("^file:", "")).toAbsolutePath().normalize();
    return given.endsWith(DataFolder.METADATA) ? given.resolve("..").normalize() : given;
  }

  /** Also takes a folder that holds savepoints. */
  static final class OrFolder implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      Path folder = local(text);
      if (!SavepointFolder.isSavepoint(folder) && SavepointFolder.list(folder).isEmpty()) {
        throw new TypeConversionException(
            folder
                + " is not a savepoint and holds none, so give a folder that holds a file "
                + DataFolder.METADATA
                + ", or that folder's parent");
      }
      return folder;
    }
  }
}
