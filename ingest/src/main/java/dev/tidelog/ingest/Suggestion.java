package dev.tidelog.ingest;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A setting that may resolve a refusal or a warning, for an application to offer in its own terms.
 */
public final class Suggestion {
  /** The choices of {@link InputOptions}, and declaring a schema. Later releases may add some. */
  public enum Setting {
    ENCODING,
    DELIMITER,
    HEADER_LINE,
    NO_HEADER,
    SKIPPED_LINE,
    KEPT_LINE,
    NO_QUOTES,
    DECIMAL_MARK,
    DATE_ORDER,
    DATE_FORMAT,
    NULL_TEXT,
    UNIT,
    ZONE,
    ADD_EXTRA_COLUMNS,
    IGNORE_EXTRA_COLUMNS,
    /** Declaring the types, through {@link InputFiles#into}. */
    SCHEMA;

    /** Suggests this setting, and leaves any value to the user. */
    public Suggestion suggest() {
      return new Suggestion(this, null);
    }

    /** Suggests this setting with a value. */
    public Suggestion suggest(Object value) {
      return new Suggestion(this, value);
    }
  }

  private final Setting setting;
  private final @Nullable Object value;

  private Suggestion(Setting setting, @Nullable Object value) {
    this.setting = setting;
    this.value = value;
  }

  public Setting setting() {
    return setting;
  }

  /** Returns the value, of the type that the setting's method in {@link InputOptions} takes. */
  public Optional<Object> value() {
    return Optional.ofNullable(value);
  }

  @Override
  public String toString() {
    return value == null ? setting.name() : setting + "=" + value;
  }
}
