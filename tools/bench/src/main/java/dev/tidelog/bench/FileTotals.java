package dev.tidelog.bench;

/** Sums up a list of files, in any order. */
final class FileTotals {
  private long files;
  private long bytes;
  private long text;

  void add(String path, long size, String statistics) {
    files++;
    bytes += size;
    text += path.length() + statistics.length();
  }

  long files() {
    return files;
  }

  long bytes() {
    return bytes;
  }

  String answer() {
    return files + " files, " + bytes + " bytes, " + text + " characters";
  }
}
