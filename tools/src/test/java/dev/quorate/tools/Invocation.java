package dev.quorate.tools;

import dev.quorate.tools.cli.Terminal;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.function.ToIntFunction;

/** What a command did on a terminal made of strings. */
public record Invocation(int exitCode, String out, String err) {
    public static Invocation of(String... arguments) {
        return onTerminal(null, terminal -> Main.run(terminal, arguments));
    }

    /** With typed input the terminal is interactive; with null it is not. */
    public static Invocation onTerminal(String typed, ToIntFunction<Terminal> command) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        BufferedReader in = new BufferedReader(new StringReader(typed == null ? "" : typed));
        int exitCode = command.applyAsInt(new Terminal(in, new PrintWriter(out), new PrintWriter(err), typed != null));
        return new Invocation(exitCode, out.toString(), err.toString());
    }
}
