package dev.tidelog.internal.action;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalTest {
  @ParameterizedTest
  @CsvSource({
    "interval 30 days, PT720H",
    "1 days, PT24H",
    "INTERVAL 2 WEEKS, PT336H",
    "interval 1 day 12 hours, PT36H",
    "interval 0 seconds, PT0S",
    "interval +5 minute, PT5M",
    "1.5 seconds, PT1.5S",
    "2 milliseconds 3 microseconds, PT0.002003S",
    "0 months 1 hour, PT1H"
  })
  void readsEverySpelling(String text, Duration expected) {
    assertThat(Interval.parse("p", text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "interval",
        "30",
        "days",
        "interval 1 month",
        "2 years",
        "-1 day",
        "1.5 days",
        "1 fortnight",
        "1 day x",
        "99999999999999999999 weeks"
      })
  void refusesTheRestByName(String text) {
    assertFails(ErrorCode.INVALID_INPUT, () -> Interval.parse("the.property", text))
        .hasMessageContaining("the.property is '" + text + "'");
  }
}
