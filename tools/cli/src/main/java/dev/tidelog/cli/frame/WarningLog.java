package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.Refusal;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Shows what the library logs as the running command's warnings. A stock backend would print paths
 * and values from a table unescaped. Other libraries are heard only with {@code --verbose}.
 */
public final class WarningLog implements SLF4JServiceProvider {
  private static final InheritableThreadLocal<@Nullable Session> SESSION =
      new InheritableThreadLocal<>();

  /** Sends the log of this thread, and of the threads that it starts, to the session. */
  static void sendTo(Session session) {
    SESSION.set(session);
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return SessionLogger::new;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}

  private static final class SessionLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final boolean ours;

    SessionLogger(String name) {
      this.name = name;
      this.ours = name.startsWith("dev.tidelog");
    }

    private static boolean isVerbose() {
      Session session = SESSION.get();
      return session != null && session.isVerbose();
    }

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return ours && isVerbose();
    }

    @Override
    public boolean isInfoEnabled() {
      return ours && isVerbose();
    }

    @Override
    public boolean isWarnEnabled() {
      return ours || isVerbose();
    }

    @Override
    public boolean isErrorEnabled() {
      return isWarnEnabled();
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        Object @Nullable [] arguments,
        @Nullable Throwable cause) {
      Session session = SESSION.get();
      if (session == null) {
        return;
      }
      String message =
          MessageFormatter.basicArrayFormat(pattern, arguments)
              + (cause == null ? "" : " (" + Refusal.reason(cause) + ")");
      if (level.toInt() >= Level.WARN.toInt()) {
        session.warn(message);
      } else {
        session.note(message);
      }
    }
  }
}
