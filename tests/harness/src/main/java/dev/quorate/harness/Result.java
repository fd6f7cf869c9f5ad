package dev.quorate.harness;

import dev.quorate.tools.Main;
import dev.quorate.tools.cli.Terminal;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;

/** How a command ended. */
public record Result(int exitCode, String out, String err) {
    /** Runs a Quorate command inside this JVM, which saves starting another. */
    public static Result ofQuorate(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new BufferedReader(Reader.nullReader()), new PrintWriter(out), new PrintWriter(err), false);
        return new Result(Main.run(terminal, arguments), out.toString(), err.toString());
    }

    /** The output of a command that must have succeeded. */
    public String successfulOutput() {
        if (exitCode != 0) {
            throw new AssertionError("The command failed with exit code " + exitCode + ":\n" + out + err);
        }
        return out;
    }
}
