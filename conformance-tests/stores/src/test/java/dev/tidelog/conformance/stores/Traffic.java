package dev.tidelog.conformance.stores;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The HTTP requests that some work sent, retries included, and how long the work took. */
record Traffic(List<Request> requests, Duration elapsed) {
  /**
   * One request, with its times in nanoseconds.
   *
   * @param kind the HTTP method, or LIST
   * @param target the path and the query
   */
  record Request(String kind, String target, String range, long sent, long answered) {
    Request answeredAt(long time) {
      return new Request(kind, target, range, sent, time);
    }
  }

  int size() {
    return requests.size();
  }

  /** Returns the requests of one kind whose target holds a match of a pattern. */
  Traffic only(String kind, String pattern) {
    Predicate<String> matches = Pattern.compile(pattern).asPredicate();
    return new Traffic(
        requests.stream()
            .filter(request -> request.kind().equals(kind) && matches.test(request.target()))
            .toList(),
        elapsed);
  }

  Map<String, Long> byKind() {
    return countBy(Request::kind);
  }

  Map<String, Long> byTarget() {
    return countBy(Request::target);
  }

  /**
   * Returns the length of the longest chain in which each request left after the last was answered.
   */
  int serialRoundTrips() {
    int chain = 0;
    long end = Long.MIN_VALUE;
    for (Request request :
        requests.stream().sorted(Comparator.comparingLong(Request::answered)).toList()) {
      if (request.sent() >= end) {
        chain++;
        end = request.answered();
      }
    }
    return chain;
  }

  /** Returns the largest number of requests that were in flight at once. */
  int mostInFlight() {
    int now = 0;
    int most = 0;
    for (int change : changesInFlight().values()) {
      now += change;
      most = Math.max(most, now);
    }
    return most;
  }

  /** Returns for how long at most one request was in flight. */
  Duration serialTime() {
    Duration serial = elapsed;
    int now = 0;
    long since = 0;
    for (Map.Entry<Long, Integer> change : changesInFlight().entrySet()) {
      if (now > 1) {
        serial = serial.minusNanos(change.getKey() - since);
      }
      now += change.getValue();
      since = change.getKey();
    }
    return serial;
  }

  /** Returns each time at which the number of requests in flight changed, and by how many. */
  private Map<Long, Integer> changesInFlight() {
    Map<Long, Integer> changes = new TreeMap<>();
    for (Request request : requests) {
      changes.merge(request.sent(), 1, Integer::sum);
      changes.merge(request.answered(), -1, Integer::sum);
    }
    return changes;
  }

  private Map<String, Long> countBy(Function<Request, String> key) {
    return requests.stream()
        .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.counting()));
  }

  @Override
  public String toString() {
    return "%d requests %s, %d serial, at most %d in flight"
        .formatted(size(), byKind(), serialRoundTrips(), mostInFlight());
  }
}
