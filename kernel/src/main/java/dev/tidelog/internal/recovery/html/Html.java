package dev.tidelog.internal.recovery.html;

import java.util.Locale;

/** What all pages share: their head, and the one way in which text gets into them. */
final class Html {
  /** How every page starts. Its policy forbids scripts and every outside resource. */
  static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <style>
      body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:960px;margin:0 auto;padding:24px}
      h1{font-size:22px}h2{font-size:17px;margin:28px 0 8px}h3{font-size:15px;margin:16px 0 0}
      h3,td,dd,dt{overflow-wrap:anywhere}
      .verdict{font-size:19px;font-weight:600;padding:12px 16px;border-left:6px solid}
      .ok{color:#14602f;background:#e8f6ec}.error{color:#a11919}.verdict.error{background:#fdecec}.warning{color:#7a5200}
      dl{display:grid;grid-template-columns:minmax(0,1fr) minmax(0,2fr);gap:3px 16px}dt{color:#556070}dd{margin:0}
      table{border-collapse:collapse;width:100%;table-layout:fixed}
      th,td{text-align:left;vertical-align:top;padding:6px 8px;border-top:1px solid #d9dee5}
      th:nth-child(1){width:190px}th:nth-child(2){width:70px}td p{margin:0 0 3px}code{font-size:13px}
      svg{width:100%;height:auto}svg text{font-size:11px;fill:#556070}.grid{stroke:#e3e7ec}
      circle.commit{fill:#1558b0}polyline.commit{fill:none;stroke:#1558b0;stroke-width:1.5}
      circle.file{fill:none;stroke:#c25e00;stroke-width:1.5}.key-commit{color:#1558b0}.key-file{color:#c25e00}
      rect.late{fill:#c0392b}rect.unknown{fill:#e9b3ad}.why td{border:0;padding-top:0}svg text{paint-order:stroke;stroke:#fff;stroke-width:3px}.limit{stroke:#1c2430;stroke-dasharray:4 3}
      .status th:nth-child(1){width:27%}.status th:nth-child(2){width:12%}.status th:nth-child(3){width:9%}.status th:nth-child(4){width:20%}
      rect.readable{fill:#2e8b4f}rect.all{fill:#e3e7ec}
      </style>
      """;

  private Html() {}

  /** Escapes markup, and shows the characters that would hide or reorder text as their numbers. */
  static String text(Object value) {
    StringBuilder out = new StringBuilder();
    value.toString().codePoints().forEach(point -> append(out, point));
    return out.toString();
  }

  private static void append(StringBuilder out, int point) {
    int type = Character.getType(point);
    if (type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE) {
      out.append(String.format(Locale.ROOT, "\\u%04x", point));
    } else if ("<>&\"'".indexOf(point) >= 0) {
      out.append("&#").append(point).append(';');
    } else {
      out.appendCodePoint(point);
    }
  }
}
