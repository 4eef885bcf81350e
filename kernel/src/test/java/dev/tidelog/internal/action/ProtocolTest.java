package dev.tidelog.internal.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProtocolTest {
  @Test
  void namingFeaturesKeepsAllThatTheOldVersionsImplied() {
    Protocol upgraded =
        new Protocol(2, 5, List.of(), List.of()).with(TableFeature.IN_COMMIT_TIMESTAMP);
    assertThat(List.of(upgraded.minReaderVersion(), upgraded.minWriterVersion()))
        .containsExactly(2, 7);
    assertThat(upgraded.writerFeatures())
        .containsExactlyInAnyOrder(
            "appendOnly",
            "invariants",
            "checkConstraints",
            "changeDataFeed",
            "generatedColumns",
            "columnMapping",
            "inCommitTimestamp");
    assertThat(upgraded.with(TableFeature.TIMESTAMP_NTZ).readerFeatures())
        .containsExactlyInAnyOrder("columnMapping", "timestampNtz");
  }

  @Test
  void anOldFeatureRaisesOnlyTheVersion() {
    assertThat(Protocol.BASE.with(TableFeature.CHANGE_DATA_FEED))
        .isEqualTo(new Protocol(1, 4, List.of(), List.of()));
  }

  @Test
  void shreddingBringsTheVariantType() {
    assertThat(Protocol.BASE.with(TableFeature.VARIANT_SHREDDING).readerFeatures())
        .containsExactlyInAnyOrder("variantShredding", "variantType");
  }

  @Test
  void aPreviewNameServesForItsFeature() {
    Protocol preview = Protocol.BASE.with(TableFeature.VARIANT_PREVIEW);
    Metadata metadata = Metadata.of("id", Schema.parse("v array<variant>"), List.of(), Map.of(), 0);
    assertThat(preview.upgradedFor(metadata)).isEqualTo(preview);
    assertThat(Protocol.BASE.upgradedFor(metadata).readerFeatures()).containsExactly("variantType");
  }

  @Test
  void droppingAFeatureGivesBackTheProtocolFromBeforeIt() {
    for (TableFeature other : TableFeature.values()) {
      Protocol before = Protocol.BASE.with(other);
      if (other != TableFeature.IN_COMMIT_TIMESTAMP) {
        assertThat(
                before
                    .with(TableFeature.IN_COMMIT_TIMESTAMP)
                    .without(TableFeature.IN_COMMIT_TIMESTAMP))
            .isEqualTo(before);
      }
    }
  }
}
