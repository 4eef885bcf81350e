package dev.tidelog.flink;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** Flink SQL's {@code 'connector' = 'tidelog'}. */
public final class TidelogTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final String CONF = "conf.";
  private static final String PROPERTY = "property.";

  private static final ConfigOption<String> PATH =
      ConfigOptions.key("path").stringType().noDefaultValue();
  private static final ConfigOption<String> AS_OF =
      ConfigOptions.key("scan.as-of").stringType().noDefaultValue();
  private static final ConfigOption<Long> VERSION =
      ConfigOptions.key("scan.version").longType().noDefaultValue();
  private static final ConfigOption<MemorySize> SPLIT_SIZE =
      ConfigOptions.key("scan.split-size").memoryType().noDefaultValue();
  private static final ConfigOption<String> FOLLOW =
      ConfigOptions.key("scan.follow").stringType().defaultValue("none");
  private static final ConfigOption<String> SINCE =
      ConfigOptions.key("scan.since").stringType().noDefaultValue();
  private static final ConfigOption<Duration> POLL_INTERVAL =
      ConfigOptions.key("scan.poll-interval").durationType().noDefaultValue();
  private static final ConfigOption<String> HOLD =
      ConfigOptions.key("scan.hold").stringType().noDefaultValue();
  private static final ConfigOption<Duration> HOLD_FOR =
      ConfigOptions.key("scan.hold-for").durationType().defaultValue(Duration.ofDays(7));
  private static final ConfigOption<Boolean> RESUME_ANYWAY =
      ConfigOptions.key("sink.resume-anyway").booleanType().defaultValue(false);

  /** Flink's service loader calls this. */
  public TidelogTableFactory() {}

  @Override
  public String factoryIdentifier() {
    return "tidelog";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(PATH);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(
        AS_OF,
        VERSION,
        SPLIT_SIZE,
        FOLLOW,
        SINCE,
        POLL_INTERVAL,
        HOLD,
        HOLD_FOR,
        RESUME_ANYWAY,
        FactoryUtil.SOURCE_PARALLELISM,
        FactoryUtil.SINK_PARALLELISM);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    ReadableConfig options = options(context);
    Optional<Instant> time = options.getOptional(AS_OF).map(TidelogTableFactory::instant);
    if (time.isPresent() && options.getOptional(VERSION).isPresent()) {
      throw new ValidationException("Both scan.as-of and scan.version are set. Give one of them.");
    }
    Supplier<TidelogSource.Builder> source =
        () -> {
          TidelogSource.Builder builder = TidelogSource.builder(options.get(PATH));
          prefixed(context, CONF).forEach(builder::conf);
          time.ifPresent(builder::asOf);
          options.getOptional(VERSION).ifPresent(builder::atVersion);
          options.getOptional(SPLIT_SIZE).ifPresent(size -> builder.splitSize(size.getBytes()));
          options.getOptional(SINCE).map(TidelogTableFactory::instant).ifPresent(builder::since);
          options.getOptional(POLL_INTERVAL).ifPresent(builder::pollEvery);
          options.getOptional(HOLD).ifPresent(name -> builder.holding(name, options.get(HOLD_FOR)));
          return switch (options.get(FOLLOW).toLowerCase(Locale.ROOT)) {
            case "none" -> builder;
            case "changes" -> builder.followChanges();
            case "appends" -> builder.followAppends();
            default ->
                throw new ValidationException(
                    "scan.follow is '" + options.get(FOLLOW) + "'. Give none, changes or appends.");
          };
        };
    return new SqlSource(
        source, rowType(context), options.getOptional(FactoryUtil.SOURCE_PARALLELISM));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    ReadableConfig options = options(context);
    String[] key =
        context
            .getCatalogTable()
            .getResolvedSchema()
            .getPrimaryKey()
            .map(primary -> primary.getColumns().toArray(String[]::new))
            .orElse(new String[0]);
    TidelogSink.Builder builder =
        TidelogSink.builder(options.get(PATH), rowType(context))
            .upsertBy(key)
            .partitionedBy(context.getCatalogTable().getPartitionKeys().toArray(String[]::new));
    prefixed(context, CONF).forEach(builder::conf);
    prefixed(context, PROPERTY).forEach(builder::property);
    return new SqlSink(
        (options.get(RESUME_ANYWAY) ? builder.resumeAnyway() : builder).build(),
        key.length > 0,
        options.getOptional(FactoryUtil.SINK_PARALLELISM));
  }

  private ReadableConfig options(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(CONF, PROPERTY);
    return helper.getOptions();
  }

  private static RowType rowType(Context context) {
    return (RowType) context.getPhysicalRowDataType().getLogicalType();
  }

  private static Map<String, String> prefixed(Context context, String prefix) {
    return context.getCatalogTable().getOptions().entrySet().stream()
        .filter(option -> option.getKey().startsWith(prefix))
        .collect(
            Collectors.toMap(
                option -> option.getKey().substring(prefix.length()), Map.Entry::getValue));
  }

  private static Instant instant(String text) {
    try {
      return OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException e) {
      throw new ValidationException(
          "'" + text + "' is no time with an offset. Give one such as 2025-06-01T08:00:00Z.", e);
    }
  }
}
