package dev.tidelog.cli.text;

import dev.tidelog.ingest.Suggestion;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The flags and commands for what the library advises, chosen from its typed data. */
public final class Hints {
  private Hints() {}

  /** A sentence with the flags for the loader's suggestions, after a space; or nothing. */
  public static String of(List<Suggestion> suggestions) {
    return suggestions.isEmpty()
        ? ""
        : suggestions.stream()
            .map(one -> flag(one.setting()) + one.value().map(Hints::argument).orElse(""))
            .collect(Collectors.joining(", ", " Flags that help: ", "."));
  }

  private static String flag(Suggestion.Setting setting) {
    return switch (setting) {
      case ENCODING -> "--encoding";
      case DELIMITER -> "--delimiter";
      case HEADER_LINE -> "--header-line";
      case NO_HEADER -> "--no-header";
      case SKIPPED_LINE -> "--skip-line";
      case KEPT_LINE -> "--keep-line";
      case NO_QUOTES -> "--no-quotes";
      case DECIMAL_MARK -> "--decimal-mark";
      case DATE_ORDER -> "--date-order";
      case DATE_FORMAT -> "--date-format";
      case NULL_TEXT -> "--null";
      case UNIT -> "--unit";
      case ZONE -> "--zone";
      case ADD_EXTRA_COLUMNS -> "--merge-schema";
      case IGNORE_EXTRA_COLUMNS -> "--ignore-extra-columns";
      case SCHEMA -> "--schema";
    };
  }

  private static String argument(Object value) {
    String text =
        value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value.toString();
    return " " + (text.matches("\\w[\\w-]{0,20}") ? text : Printable.quoted(text));
  }
}
