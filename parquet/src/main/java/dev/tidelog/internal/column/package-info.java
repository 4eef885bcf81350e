/**
 * The vectors of a {@code ColumnBatch}. Each type has one form in memory, which is the form that we
 * store: {@code NumberVector} has 64 bits for each value, {@code BytesVector} has slices of byte
 * arrays, and structs, arrays and maps are made of further vectors. So a value moves from file to
 * file without being decoded. Vectors never change, and a selection from one shares its bytes. Java
 * objects become vectors in {@code VectorBuilder}, and are made again only by {@code get}.
 */
@NullMarked
package dev.tidelog.internal.column;

import org.jspecify.annotations.NullMarked;
