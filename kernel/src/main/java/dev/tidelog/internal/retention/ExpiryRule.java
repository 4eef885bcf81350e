package dev.tidelog.internal.retention;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.retention.Span.Length;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides from a file's log entry alone whether all its rows lie before a boundary. */
sealed interface ExpiryRule {
  /** No zone is further behind UTC than this, so a local time is at most this much later. */
  Duration UNKNOWN_ZONE = Duration.ofHours(12);

  /** What becomes of a file. */
  sealed interface Verdict {
    default Fit fit() {
      return Fit.FITS;
    }
  }

  /** What a file's label says about whether the policy suits the table. */
  enum Fit {
    /** It has the expected form, even if it names no real date, as February 30. */
    FITS,
    OTHER_FORM,
    NULL
  }

  /** The verdicts that need no explanation. */
  enum Age implements Verdict {
    EXPIRED,
    RECENT;

    static Age of(Instant end, Instant boundary) {
      return end.isAfter(boundary) ? RECENT : EXPIRED;
    }
  }

  /** The file stays, and the report says why. */
  record Doubt(String reason, Fit fit) implements Verdict {
    static Doubt about(AddFile file, Labels labels) {
      String label = labels.label(file.partitionValues());
      return label == null
          ? new Doubt("its label is null", Fit.NULL)
          : new Doubt(
              "its label '" + label + "' is not " + labels.expected(),
              labels.hasForm(label) ? Fit.FITS : Fit.OTHER_FORM);
    }
  }

  Verdict judge(AddFile file, Instant boundary);

  /** A label that names a period in the policy's zone. */
  record Exact(Labels labels, ZoneId zone) implements ExpiryRule {
    @Override
    public Verdict judge(AddFile file, Instant boundary) {
      return labels
          .read(file.partitionValues())
          .<Verdict>map(span -> Age.of(span.endIn(zone), boundary))
          .orElseGet(() -> Doubt.about(file, labels));
    }
  }

  /** A timestamp column, whose boundary snaps down to a UTC hour or day. */
  record Timestamp(String column, Length snap) implements ExpiryRule {
    @Override
    public Verdict judge(AddFile file, Instant boundary) {
      return latestReading(PartitionValues.text(file.partitionValues(), column))
          .<Verdict>map(time -> Age.of(time.plusNanos(1), snap.snapDown(boundary)))
          .orElseGet(() -> Doubt.about(file, new Labels.Starting(column, snap)));
    }
  }

  /**
   * A label that its writer worked out from a timestamp, in a zone that the log does not record.
   *
   * @param source the timestamp's physical path in the statistics; empty if it is not known
   */
  record Generated(Labels labels, List<String> source) implements ExpiryRule {
    @Override
    public Verdict judge(AddFile file, Instant boundary) {
      Optional<Span> span = labels.read(file.partitionValues());
      if (span.isEmpty()) {
        return Doubt.about(file, labels);
      }
      Instant end = span.get().endIn(ZoneOffset.UTC);
      Instant edge = span.get().length().snapDown(boundary);
      if (end.isAfter(edge)) {
        return Age.RECENT;
      }
      Optional<Instant> newest = newestRow(file);
      if (newest.isEmpty()) {
        return Age.of(end.plus(UNKNOWN_ZONE), edge);
      }
      // A boundary is a whole second, so a maximum cut to milliseconds stays on its side of it.
      return newest.get().isBefore(boundary)
          ? Age.EXPIRED
          : new Doubt(
              "its statistics allow a row at " + newest.get() + ", not before the boundary",
              Fit.FITS);
    }

    private Optional<Instant> newestRow(AddFile file) {
      if (file.stats() == null || source.isEmpty()) {
        return Optional.empty();
      }
      try {
        JsonObject maxima = Json.parseObject(file.stats()).object("maxValues");
        for (String struct : source.subList(0, source.size() - 1)) {
          maxima = maxima.object(struct);
        }
        return latestReading(maxima.text(source.get(source.size() - 1)));
      } catch (IOException unreadable) {
        return Optional.empty();
      }
    }
  }

  /** Returns the latest moment that a timestamp's text can mean. */
  private static Optional<Instant> latestReading(@Nullable String text) {
    return Labels.Starting.time(text)
        .map(
            time ->
                text != null && PartitionValues.hasOffset(text) ? time : time.plus(UNKNOWN_ZONE));
  }
}
