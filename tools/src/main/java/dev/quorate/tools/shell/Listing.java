package dev.quorate.tools.shell;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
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
            Object data = place.node().data().get();
            if (places.size() == 1) {
                terminal.printJson(data);
            } else if (json) {
                terminal.printJson(new Fields().with("path", place.path()).with("data", data));
            } else {
                terminal.out().append(Text.safe(place.path())).append(' ');
                terminal.printJson(data);
            }
        }
    }

    void find(List<TreePath> places, Predicate<String> name, int depth) {
        lines(line -> places.forEach(place -> walk(place, place.path(), name, depth, line)));
    }

    private void walk(TreePath place, String path, Predicate<String> name, int depth, Consumer<Object> line) {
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
                terminal.printJson(toFields(place, place.path(), depth));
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

    private Fields toFields(TreePath place, String name, int depth) {
        step();
        Fields.Streamed children = element -> {
            for (String child : depth > 0 ? place.names() : List.<String>of()) {
                element.accept(toFields(place.child(child), child, depth - 1));
            }
        };
        return new Fields()
                .with("name", name)
                .with("data", place.node().data().get())
                .with("children", children);
    }

    private void lines(Fields.Streamed lines) {
        if (json) {
            terminal.printJson(lines);
        } else {
            lines.forEach(line -> {
                step();
                terminal.println(line.toString());
            });
        }
    }

    private void step() {
        if (interrupted
                || (++steps % STEPS_BETWEEN_CHECKS == 0 && terminal.out().checkError())) {
            throw new CommandException("Stopped before the end of the listing.");
        }
    }
}
