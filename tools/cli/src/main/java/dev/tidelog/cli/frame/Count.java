package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.Printable;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads an option that counts something, and so cannot be negative. */
public final class Count implements CommandLine.ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new TypeConversionException(
          Printable.quoted(text) + " is not a whole number of 0 or more.");
    }
    return Long.valueOf(text);
  }
}
