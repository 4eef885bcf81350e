package dev.tidelog.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.JsonOutput;
import dev.tidelog.cli.text.Text;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints a command's result as text or as one JSON document, even if the command fails. */
final class ResultPrinter {
  private final StandardOutput out;
  private final boolean onScreen;
  private @Nullable JsonGenerator unfinished;
  private boolean readerGone;

  ResultPrinter(Terminal terminal) {
    this.out = new StandardOutput(terminal.out());
    this.onScreen = terminal.screens().contains(Terminal.Screen.OUT);
  }

  void bytes(Session.Bytes content) {
    try {
      content.writeTo(out);
      out.release();
    } catch (StandardOutput.ReaderGone gone) {
      // The command still ends with its own status: a verdict of no must not turn into success.
      unfinished = null;
      readerGone = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tells whether something could not be printed because the pipe was closed. */
  boolean isReaderGone() {
    return readerGone;
  }

  void text(ZoneId zone, Consumer<Text> content) {
    bytes(
        stream -> {
          Writer writer = new OutputStreamWriter(stream, UTF_8);
          content.accept(new Text(writer, zone));
          writer.flush();
        });
  }

  void json(Consumer<JsonMembers> members) {
    bytes(
        stream -> {
          JsonGenerator json =
              onScreen
                  ? JsonOutput.toTerminal(stream).useDefaultPrettyPrinter()
                  : JsonOutput.to(stream);
          unfinished = json;
          json.writeStartObject();
          members.accept(new JsonMembers(json));
          finish(json);
        });
  }

  /**
   * Prints the error as the document, or as the last member of one that is partly printed. Returns
   * false if a whole document is out already.
   */
  boolean error(Failure failure) {
    Consumer<JsonMembers> error =
        document ->
            document.object(
                "error",
                members -> members.put("code", failure.code()).put("message", failure.message()));
    JsonGenerator json = unfinished;
    if (out.takeBack()) {
      json(error);
      return true;
    }
    if (json != null) {
      bytes(
          stream -> {
            closeInnerValues(json);
            error.accept(new JsonMembers(json));
            finish(json);
          });
    }
    return json != null;
  }

  private static void closeInnerValues(JsonGenerator json) throws IOException {
    while (!json.getOutputContext().getParent().inRoot()) {
      if (json.getOutputContext().inArray()) {
        json.writeEndArray();
      } else {
        json.writeEndObject();
      }
    }
  }

  private void finish(JsonGenerator json) throws IOException {
    unfinished = null;
    json.writeEndObject();
    json.writeRaw('\n');
    json.close();
  }
}
