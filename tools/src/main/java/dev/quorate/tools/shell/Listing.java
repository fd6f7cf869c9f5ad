package dev.quorate.tools.shell;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Prints what the commands find, as text or as JSON. A long walk stops when asked, or when no one reads it. */
final class Listing {
    private static final int STEPS_BETWEEN_CHECKS = 4096;

    private final Terminal terminal;
    private final boolean json;
    private volatile boolean interrupted;
    private int steps;

    Listing(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    /** From any thread. */
    void setInterrupted(boolean value) {
        interrupted = value;
    }

    void ls(List<TreePath> places) {
        lines(line -> {
            for (TreePath place : places) {
                place.names().forEach(name -> line.accept(places.size() == 1 ? name : place.pathOf(name)));
            }
        });
    }

    /** Data is JSON already. With several places, each line says whose it is. */
    void cat(List<TreePath> places) {
        for (TreePath place : places) {
            step();
            Object data = place.entry().data().get();
            if (places.size() == 1) {
                terminal.printJson(out -> Fields.write(data, out));
            } else if (json) {
                terminal.printJson(new Fields().with("path", place.path()).with("data", data)::writeTo);
            } else {
                terminal.out().append(Text.safe(place.path())).append(' ');
                terminal.printJson(out -> Fields.write(data, out));
            }
        }
    }

    void find(List<TreePath> places, Predicate<String> name, int depth) {
        lines(line -> places.forEach(place -> walk(place, place.path(), name, depth, line)));
    }

    private void walk(TreePath place, String path, Predicate<String> name, int depth, Consumer<String> line) {
        step();
        if (name.test(place.name())) {
            line.accept(path);
        }
        if (depth > 0) {
            String prefix = place.parent() == null ? path : path + "/";
            place.names().forEach(child -> walk(place.child(child), prefix + child, name, depth - 1, line));
        }
    }

    void tree(List<TreePath> places, int depth) {
        for (TreePath place : places) {
            if (json) {
                terminal.printJson(out -> writeTree(place, place.path(), depth, out));
            } else {
                terminal.println(place.path());
                drawTree(place, "", depth);
            }
        }
    }

    private void drawTree(TreePath place, String indent, int depth) {
        List<String> names = depth > 0 ? place.names() : List.of();
        for (int i = 0; i < names.size(); i++) {
            step();
            boolean last = i == names.size() - 1;
            terminal.println(indent + (last ? "`-- " : "|-- ") + names.get(i));
            drawTree(place.child(names.get(i)), indent + (last ? "    " : "|   "), depth - 1);
        }
    }

    private void writeTree(TreePath place, String name, int depth, JsonGenerator out) throws IOException {
        step();
        out.writeStartObject();
        out.writeStringField("name", name);
        out.writeFieldName("data");
        Fields.write(place.entry().data().get(), out);
        out.writeArrayFieldStart("children");
        for (String child : depth > 0 ? place.names() : List.<String>of()) {
            writeTree(place.child(child), child, depth - 1, out);
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    private void lines(Consumer<Consumer<String>> producer) {
        if (!json) {
            producer.accept(line -> {
                step();
                terminal.println(line);
            });
            return;
        }
        terminal.printJson(out -> {
            out.writeStartArray();
            producer.accept(line -> {
                try {
                    out.writeString(line);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.writeEndArray();
        });
    }

    private void step() {
        if (interrupted
                || (++steps % STEPS_BETWEEN_CHECKS == 0 && terminal.out().checkError())) {
            throw new CommandException("Stopped before the end of the listing.");
        }
    }
}
