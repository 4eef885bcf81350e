package dev.tidelog.internal.ingest;

import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.NameMatch;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.FileSpelling;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values in the names of partition folders. They are text, and are typed as one CSV file's are.
 */
final class FolderValues {
  private final ColumnProfile profile;

  FolderValues(List<InputFile> files, InputSettings options, Schema table) {
    profile =
        new ColumnProfile(
            new ColumnProfile.Shared(new FileSpelling(options, ','), InputFormat.CSV), table);
    for (InputFile file : files) {
      file.partition()
          .forEach(
              (name, text) -> {
                try {
                  profile.member(name).observe(text, 0);
                } catch (BadValue reason) {
                  throw new BadField(name, text, reason).at(file, "its folder");
                }
              });
    }
    profile.settle();
  }

  DataType typeOf(String name) {
    return profile.member(name).found();
  }

  /**
   * Returns a row of the schema that has only these values. {@code names} are all of the file's.
   */
  @Nullable Object[] place(
      InputFile file, Map<String, @Nullable String> texts, Schema schema, List<String> names) {
    @Nullable Object[] values = new Object[schema.size()];
    try {
      texts.forEach(
          (name, text) -> {
            int at = NameMatch.find(name, schema.names(), names);
            if (at >= 0) {
              ColumnConverter converter =
                  new ColumnConverter(name, schema.field(at), profile.member(name));
              ColumnConverter.place(new ColumnConverter.Member(at, converter), text, values);
            }
          });
    } catch (BadField bad) {
      throw bad.at(file, "its folder");
    }
    return values;
  }
}
