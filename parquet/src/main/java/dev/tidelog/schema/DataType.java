package dev.tidelog.schema;

/** A Delta type. {@code toString} gives the form that {@link Schema#parse} reads. */
public sealed interface DataType
    permits PrimitiveType, DecimalType, IntervalType, ArrayType, MapType, Schema, UnknownType {}
