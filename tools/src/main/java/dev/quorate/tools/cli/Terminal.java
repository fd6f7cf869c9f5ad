package dev.quorate.tools.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A command's standard streams. Results go to {@code out}; errors, questions and progress go to {@code err}.
 *
 * @param interactive whether a person is there to answer questions and watch progress
 */
public record Terminal(BufferedReader in, PrintWriter out, PrintWriter err, boolean interactive) {

    public static Terminal system() {
        Charset charset = Charset.defaultCharset();
        return new Terminal(
                new BufferedReader(new InputStreamReader(System.in, charset)),
                new PrintWriter(System.out, false, charset),
                new PrintWriter(System.err, true, charset),
                Boolean.getBoolean("quorate.interactive"));
    }

    /** Prints one line of the result, with control characters escaped. It is buffered until {@link #flush}. */
    public void println(String line) {
        out.println(Text.safe(line));
    }

    /** Prints one line that is no part of the result, with control characters escaped. */
    public void warn(String line) {
        flush();
        err.println(Text.safe(line));
        err.flush();
    }

    /** Prints any value that {@link Fields#with} takes, as one line of ASCII. */
    public void printJson(@Nullable Object value) {
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = factory.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            Fields.write(value, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.println();
    }

    public void flush() {
        out.flush();
    }

    public Progress progress(String label, long total) {
        flush();
        return new Progress(this, label, total);
    }
}
