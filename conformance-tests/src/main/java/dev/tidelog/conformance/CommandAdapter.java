package dev.tidelog.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * An implementation in any language. Its command runs once for each question, which it gets as JSON
 * on standard input. It prints {@code {"answer": ...}}, {@code {"error": "kind"}} or {@code
 * {"unsupported": true}}.
 */
public final class CommandAdapter implements Adapter {
  private static final int MAX_SECONDS = 120;

  private final List<String> command;

  /** Adapts a program, given with its arguments. */
  public CommandAdapter(List<String> command) {
    this.command = List.copyOf(command);
  }

  /**
   * Runs every vector through a command, prints each rule's result, and exits 1 if a step fails.
   */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      System.err.println("Give the adapter's command and its arguments.");
      System.exit(2);
    }
    Specification specification = Specification.load();
    Path scratch = Files.createTempDirectory("tidelog-vectors-");
    Scorecard card = Scorecard.of(specification, new CommandAdapter(List.of(args)), scratch);
    specification.rules().forEach(rule -> System.out.println(rule.id() + " " + card.summary(rule)));
    card.failures().forEach(step -> System.err.println(step.vector() + ": " + step.detail()));
    System.err.println("The tables are left in " + scratch);
    System.exit(card.failures().isEmpty() ? 0 : 1);
  }

  @Override
  public Reply ask(JsonNode question) throws IOException {
    Path input = Files.writeString(Files.createTempFile("question-", ".json"), question + "\n");
    Path output = Files.createTempFile("reply-", ".json");
    try {
      await(
          new ProcessBuilder(command)
              .redirectInput(input.toFile())
              .redirectOutput(output.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start(),
          question);
      return parse(Specification.JSON.readTree(Files.readString(output)), question);
    } finally {
      Files.delete(input);
      Files.delete(output);
    }
  }

  private void await(Process process, JsonNode question) throws IOException {
    try {
      if (!process.waitFor(MAX_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException(command + " took over " + MAX_SECONDS + " s to answer " + question);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted while " + command + " ran", e);
    } finally {
      process.destroyForcibly();
    }
  }

  private Reply parse(JsonNode reply, JsonNode question) throws IOException {
    if (reply.has("answer")) {
      return new Reply.Answer(reply.get("answer"));
    }
    if (reply.has("error")) {
      return new Reply.Refusal(reply.get("error").asText(), reply.path("message").asText());
    }
    if (reply.has("unsupported")) {
      return new Reply.Unsupported();
    }
    throw new IOException(command + " printed no answer, error or unsupported for " + question);
  }
}
