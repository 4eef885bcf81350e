package dev.tidelog.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyStatementTest {
  private static final String SET = "ALTER TABLE delta.`/t` SET POLICY ";

  private static RetentionPolicy policy(String clause) {
    return PolicyStatement.parse(SET + clause).policy().orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(RETENTION=30D AT TIME ZONE 'Asia/Tokyo') ON COLUMN p WHERE PATTERN='yyyy''T''MM'",
        "(retention = 30 days at time zone 'asia/tokyo' on column `p` where pattern = \"yyyy'T'MM\");",
        "( /* a month */ RETENTION=30d -- local\n AT TIME ZONE 'Asia/Tokyo' ON COLUMN p)"
            + " WHERE PATTERN='yyyy\\'T\\'MM'"
      })
  void spellingsOfOnePolicyAreEqual(String clause) {
    assertThat(policy(clause))
        .isEqualTo(
            RetentionPolicy.keep(30, Granularity.DAY)
                .inZone(ZoneId.of("Asia/Tokyo"))
                .onColumn("p")
                .withPattern("yyyy'T'MM"));
  }

  @Test
  void aPolicyParsesBackFromItsText() {
    RetentionPolicy odd =
        RetentionPolicy.keep(2, Granularity.HOUR)
            .inZone("+5:30")
            .onColumn("a `b`).")
            .withPattern("'\\'yyyy");
    assertThat(policy("(" + odd + ")")).isEqualTo(odd);
    assertThat(odd.zone()).contains(ZoneOffset.of("+05:30"));
  }

  @Test
  void aBlankZoneIsNone() {
    assertThat(policy("(RETENTION=1Y AT TIME ZONE ' ')"))
        .isEqualTo(RetentionPolicy.keep(1, Granularity.YEAR));
  }

  @Test
  void aTableIsAPathOrACatalogName() {
    assertThat(PolicyStatement.parse("alter table DELTA.`/a ``b` unset policy (retention)").path())
        .contains("/a `b");
    PolicyStatement named =
        PolicyStatement.parse("ALTER TABLE c.db.`t 1` UNSET POLICY (RETENTION)");
    assertThat(named).isEqualTo(new PolicyStatement(List.of("c", "db", "t 1"), Optional.empty()));
    assertThat(named.path()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SELECT 'ALTER TABLE t SET POLICY'",
        "ALTER TABLE t SET TBLPROPERTIES (policy = 1)",
        "ALTER TABLE `t SET POLICY",
        "ALTER TABLE t SET POLICY_X"
      })
  void otherSqlIsLeftToOthers(String sql) {
    assertThat(PolicyStatement.matches(sql)).isFalse();
    assertThatThrownBy(() -> PolicyStatement.parse(sql))
        .hasMessageContaining("not a policy statement");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (RETENTION=0D)                                    | from 1 to
          (RETENTION=-3D)                                   | from 1 to
          (RETENTION=99999999999D)                          | 99999999999
          (RETENTION=1.5D)                                  | unit
          (RETENTION=2W)                                    | not a retention unit
          (RETENTION=1D                                     | the statement ends
          (RETENTION=1D); DROP TABLE t                      | DROP TABLE t
          (RETENTION=1D ON COLUMN a) ON COLUMN b            | ON COLUMN b
          (RETENTION=1D AT TIME ZONE 'PST')                 | America/Los_Angeles
          (RETENTION=1D AT TIME ZONE 'est')                 | America/New_York
          (RETENTION=1D AT TIME ZONE 'America/Los_Angelos') | America/Los_Angeles
          (RETENTION=1D AT TIME ZONE 'Tokyo')               | Asia/Tokyo
          (RETENTION=1D AT TIME ZONE '+25:00')              | out of range
          """)
  void aFaultyPolicyIsRefusedWithItsCause(String clause, String cause) {
    assertThatThrownBy(() -> policy(clause))
        .isInstanceOfSatisfying(
            TidelogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_POLICY))
        .hasMessageContaining(cause);
  }
}
