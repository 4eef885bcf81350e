package dev.tidelog.internal.io;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Lazy iterators. A stream's own iterator would buffer each inner stream of a flat map whole. */
public final class Iterators {
  private Iterators() {}

  public static <I, T> Iterator<T> map(Iterator<I> source, Function<I, T> mapper) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return source.hasNext();
      }

      @Override
      public T next() {
        return mapper.apply(source.next());
      }
    };
  }

  public static <I, T> Iterator<T> flatMap(Iterator<I> source, Function<I, Iterator<T>> mapper) {
    return new Iterator<>() {
      private Iterator<T> inner = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!inner.hasNext()) {
          if (!source.hasNext()) {
            return false;
          }
          inner = mapper.apply(source.next());
        }
        return true;
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return inner.next();
      }
    };
  }

  public static <T> Stream<T> stream(Iterator<T> source) {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(source, Spliterator.ORDERED), false);
  }
}
