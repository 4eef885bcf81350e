package dev.tidelog.simulation;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Simulated time. Each actor has a thread, but only the one that holds the baton runs, and the
 * baton goes to whoever is due first. So the order of everything follows from the seed.
 */
final class Scheduler {
  private static final Duration DEADLOCK = Duration.ofMinutes(5);
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "simulated-process");
            thread.setDaemon(true);
            return thread;
          });

  private sealed interface Due {}

  private record Resume(Semaphore baton) implements Due {}

  private record Happen(Runnable event) implements Due {}

  private record Appointment(long millis, long order, Due due) {}

  private final PriorityQueue<Appointment> agenda =
      new PriorityQueue<>(
          Comparator.comparingLong(Appointment::millis).thenComparingLong(Appointment::order));
  private final Semaphore finished = new Semaphore(0);
  private Semaphore running = finished;
  private long now;
  private long appointments;

  Scheduler(long startMillis) {
    this.now = startMillis;
  }

  long now() {
    return now;
  }

  void spawn(Runnable actor) {
    Semaphore baton = new Semaphore(0);
    book(0, new Resume(baton));
    THREADS.execute(
        () -> {
          baton.acquireUninterruptibly();
          try {
            actor.run();
          } finally {
            advance().release();
          }
        });
  }

  /** Books an event that takes no time and must not pause. */
  void after(long millis, Runnable event) {
    book(millis, new Happen(event));
  }

  /** Lets the running actor wait, while everything that is due earlier happens. */
  void pause(long millis) {
    Semaphore own = running;
    book(millis, new Resume(own));
    advance().release();
    own.acquireUninterruptibly();
  }

  /** Runs until every actor has ended and every event has happened. */
  void run() throws InterruptedException {
    advance().release();
    if (!finished.tryAcquire(DEADLOCK.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException("An actor blocked outside the simulation");
    }
  }

  /** Lets the only actor wait until every booked event has happened. */
  void drain() {
    pause(agenda.stream().mapToLong(Appointment::millis).max().orElse(now) - now);
  }

  private void book(long millis, Due due) {
    agenda.add(new Appointment(now + Math.max(0, millis), appointments++, due));
  }

  private Semaphore advance() {
    running = finished;
    while (!agenda.isEmpty()) {
      Appointment next = agenda.remove();
      now = next.millis();
      if (next.due() instanceof Resume resume) {
        running = resume.baton();
        break;
      }
      ((Happen) next.due()).event().run();
    }
    return running;
  }
}
