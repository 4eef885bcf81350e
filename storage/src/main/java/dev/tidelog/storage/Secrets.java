package dev.tidelog.storage;

import java.util.regex.Pattern;

/** Keeps credentials out of messages. */
final class Secrets {
  // A secret key may hold a slash, so the password runs to the "@". A port is not a password.
  private static final Pattern LOGIN =
      Pattern.compile("(?<=://)[^\\s/:@\\[]{0,256}(?::(?!\\d{1,5}/)|%3[Aa])[^\\s@]{1,512}@");
  private static final Pattern SETTING =
      Pattern.compile(
          "(?i)((?:\\bsig\\b|signature|token|secret|password|credential|(?:access|account|private"
              + "|encryption)[._-]?key)[\\w.-]{0,128}=)[^\\s&,;'\"]+");

  private Secrets() {}

  static boolean holdsLogin(String uri) {
    return LOGIN.matcher(uri).find();
  }

  static String hide(String text) {
    return SETTING.matcher(LOGIN.matcher(text).replaceAll("***@")).replaceAll("$1***");
  }
}
