package dev.tidelog.schema;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.sql.ColumnSyntax;
import dev.tidelog.internal.sql.SqlSyntax;
import dev.tidelog.internal.sql.SyntaxException;
import dev.tidelog.internal.sql.TypeSyntax;
import java.util.List;
import java.util.Optional;

/** Gives a column list, as SQL writes it, its Delta types. */
final class SchemaText {
  /** Where Spark keeps the declared length of a string column. */
  private static final String DECLARED_STRING_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

  private final String text;

  SchemaText(String text) {
    this.text = text;
  }

  Schema parse() {
    try {
      return struct(SqlSyntax.columns(text));
    } catch (SyntaxException e) {
      throw expected(e.subject(), e.position());
    }
  }

  private Schema struct(List<ColumnSyntax> columns) {
    return new Schema(columns.stream().map(this::field).toList());
  }

  private Field field(ColumnSyntax column) {
    DataType type = type(column.type());
    FieldMetadata metadata = FieldMetadata.EMPTY;
    if (type == PrimitiveType.STRING
        && column.type() instanceof TypeSyntax.Named named
        && !named.sizes().isEmpty()) {
      metadata =
          metadata.with(DECLARED_STRING_TYPE, named.name() + "(" + named.sizes().get(0) + ")");
    }
    if (column.comment() != null) {
      metadata = metadata.with("comment", column.comment());
    }
    return new Field(column.name(), type, column.nullable(), metadata);
  }

  private DataType type(TypeSyntax type) {
    if (type instanceof TypeSyntax.ArrayOf array) {
      return ArrayType.of(type(array.element()));
    } else if (type instanceof TypeSyntax.MapOf map) {
      return MapType.of(type(map.key()), type(map.value()));
    } else if (type instanceof TypeSyntax.StructOf struct) {
      return struct(struct.fields());
    }
    TypeSyntax.Named named = (TypeSyntax.Named) type;
    List<Integer> sizes = named.sizes();
    if (List.of("decimal", "numeric", "dec").contains(named.name())) {
      return new DecimalType(
          sizes.isEmpty() ? 10 : sizes.get(0), sizes.size() < 2 ? 0 : sizes.get(1));
    }
    DataType primitive = primitive(named);
    int allowed = named.name().endsWith("char") ? 1 : 0;
    if (sizes.size() > allowed) {
      throw expected(
          named.name() + (allowed == 0 ? " without a size" : " with one length"), named.position());
    }
    return primitive;
  }

  private DataType primitive(TypeSyntax.Named type) {
    return switch (type.name()) {
      case "boolean", "bool" -> PrimitiveType.BOOLEAN;
      case "byte", "tinyint" -> PrimitiveType.BYTE;
      case "short", "smallint" -> PrimitiveType.SHORT;
      case "int", "integer" -> PrimitiveType.INTEGER;
      case "long", "bigint" -> PrimitiveType.LONG;
      case "float", "real" -> PrimitiveType.FLOAT;
      case "double" -> PrimitiveType.DOUBLE;
      case "string", "text", "char", "varchar" -> PrimitiveType.STRING;
      case "binary" -> PrimitiveType.BINARY;
      case "date" -> PrimitiveType.DATE;
      case "timestamp", "timestamp_ltz" -> PrimitiveType.TIMESTAMP;
      case "timestamp_ntz" -> PrimitiveType.TIMESTAMP_NTZ;
      case "variant" -> PrimitiveType.VARIANT;
      case "void" -> PrimitiveType.VOID;
      default ->
          Optional.ofNullable(SchemaJson.interval(type.name()))
              .orElseThrow(() -> expected(TypeSyntax.EXAMPLES, type.position()));
    };
  }

  private TidelogException expected(String what, int at) {
    String found =
        at < text.length()
            ? "'" + text.substring(at, Math.min(text.length(), at + 30)) + "'"
            : "the end";
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "Cannot read the schema at "
            + found
            + ": expected "
            + what
            + ". Write it like 'id long, at timestamp', with backticks around unusual names.");
  }
}
