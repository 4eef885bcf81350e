package dev.tidelog.flink;

import dev.tidelog.filter.Filter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** A table in a query. The planner hands it the columns and filters that it may apply. */
final class SqlSource
    implements ScanTableSource,
        SupportsProjectionPushDown,
        SupportsFilterPushDown,
        SupportsReadingMetadata,
        SupportsSourceWatermark {
  private final Supplier<TidelogSource.Builder> builder;
  private final RowType declared;
  private final Optional<Integer> parallelism;
  private RowType columns;
  private List<SourceSettings.Mark> marks = List.of();
  private List<Filter> filters = List.of();

  SqlSource(
      Supplier<TidelogSource.Builder> builder, RowType declared, Optional<Integer> parallelism) {
    this.builder = builder;
    this.declared = declared;
    this.columns = declared;
    this.parallelism = parallelism;
  }

  private TidelogSource source() {
    TidelogSource.Builder source = builder.get();
    filters.forEach(source::where);
    return source.build(columns, marks);
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return source().sendsOnlyInserts() ? ChangelogMode.insertOnly() : ChangelogMode.all();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    TidelogSource source = source();
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment environment) {
        DataStreamSource<RowData> rows =
            source.read(environment, parallelism.orElse(environment.getParallelism()));
        provider.generateUid("source").ifPresent(rows::uid);
        return rows;
      }

      @Override
      public boolean isBounded() {
        return source.getBoundedness() == Boundedness.BOUNDED;
      }

      @Override
      public Optional<Integer> getParallelism() {
        return parallelism;
      }
    };
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] fields, DataType produced) {
    RowType before = columns;
    columns =
        new RowType(false, Stream.of(fields).map(path -> before.getFields().get(path[0])).toList());
  }

  /**
   * Flink still applies every filter, so one that is taken here only has to keep all rows that
   * Flink would.
   */
  @Override
  public Result applyFilters(List<ResolvedExpression> conditions) {
    SqlFilters translation = new SqlFilters(declared);
    filters =
        Stream.concat(
                filters.stream(),
                conditions.stream().flatMap(condition -> translation.of(condition).stream()))
            .toList();
    return Result.of(
        conditions.stream().filter(condition -> translation.of(condition).isPresent()).toList(),
        conditions);
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    Map<String, DataType> known = new LinkedHashMap<>();
    for (SourceSettings.Mark mark : SourceSettings.Mark.values()) {
      known.put(mark.key(), DataTypes.of(mark.type));
    }
    return known;
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType produced) {
    marks =
        keys.stream()
            .map(key -> SourceSettings.Mark.valueOf(key.toUpperCase(Locale.ROOT)))
            .toList();
  }

  /** The source always sends its watermarks. */
  @Override
  public void applySourceWatermark() {}

  @Override
  public DynamicTableSource copy() {
    SqlSource copy = new SqlSource(builder, declared, parallelism);
    copy.columns = columns;
    copy.marks = marks;
    copy.filters = filters;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Tidelog";
  }
}
