package dev.quorate.tools.shell;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Glob;
import dev.quorate.tools.cli.Runner;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the shell's commands. */
final class Interpreter {
    static final List<String> COMMANDS =
            List.of("cat", "cd", "exit", "find", "get", "help", "ls", "pwd", "quit", "tree");

    static final String HELP = """
            ls [-R] [PATH...]                          list children; with -R, every path below
            cat PATH...  or  get PATH...               print data as JSON
            find [PATH...] [-name GLOB] [-maxdepth N]  list the paths below
            tree [PATH...] [-L N]                      draw the paths below
            cd [PATH], pwd, help, exit                 as in any shell. A path may hold * and ?""";

    private final Session session;
    private final Listing listing;
    private final Terminal terminal;
    private boolean finished;

    Interpreter(Session session, Listing listing, Terminal terminal) {
        this.session = session;
        this.listing = listing;
        this.terminal = terminal;
    }

    boolean isFinished() {
        return finished;
    }

    /** For a session, in which a failure ends only the one command. False if it failed. */
    boolean runInSession(List<String> words) {
        try {
            listing.setInterrupted(false);
            if (!words.isEmpty() && !Set.of("exit", "quit", "help", "pwd").contains(words.get(0))) {
                session.refresh();
            }
            run(words);
            return true;
        } catch (CommandException e) {
            terminal.warn(Runner.explain(e));
            return false;
        } finally {
            terminal.flush();
        }
    }

    void run(List<String> words) {
        if (words.isEmpty()) {
            return;
        }
        List<String> rest = new ArrayList<>(words.subList(1, words.size()));
        switch (words.get(0)) {
            case "ls" -> {
                if (rest.remove("-R")) {
                    listing.find(places(rest), name -> true, Integer.MAX_VALUE);
                } else {
                    listing.ls(places(rest));
                }
            }
            case "cat", "get" -> listing.cat(places(rest));
            case "find" -> {
                String name = takeOption(rest, "-name");
                int depth = takeDepth(rest, "-maxdepth");
                listing.find(places(rest), name == null ? any -> true : new Glob(name)::matches, depth);
            }
            case "tree" -> {
                int depth = takeDepth(rest, "-L");
                listing.tree(places(rest), depth);
            }
            case "cd" -> enter(places(rest.isEmpty() ? List.of("/") : rest));
            case "pwd" -> terminal.println(session.directory());
            case "help" -> HELP.lines().forEach(terminal::println);
            case "exit", "quit" -> finished = true;
            default ->
                throw new CommandException("There is no command '" + words.get(0) + "'. The shell only reads; its"
                        + " commands are " + String.join(", ", COMMANDS) + ".");
        }
    }

    private void enter(List<TreePath> places) {
        if (places.size() > 1) {
            throw new CommandException("cd takes one path, and that names " + places.size() + ".");
        }
        session.enter(places.get(0));
    }

    private List<TreePath> places(List<String> paths) {
        List<TreePath> places = new ArrayList<>();
        for (String path : paths.isEmpty() ? List.of(".") : paths) {
            List<TreePath> found = session.resolve(path);
            if (found.isEmpty()) {
                throw new CommandException(
                        path.startsWith("-")
                                ? "This command has no option " + path
                                        + ". The shell's own options go before the command."
                                : "There is no " + (path.equals(".") ? session.directory() : path)
                                        + ". 'ls' its parent to see what there is.");
            }
            places.addAll(found);
        }
        return places;
    }

    private static @Nullable String takeOption(List<String> words, String option) {
        int at = words.indexOf(option);
        if (at < 0) {
            return null;
        }
        words.remove(at);
        if (at == words.size()) {
            throw new CommandException(option + " needs a value. See 'help'.");
        }
        return words.remove(at);
    }

    private static int takeDepth(List<String> words, String option) {
        String depth = takeOption(words, option);
        if (depth != null && !depth.matches("\\d{1,9}")) {
            throw new CommandException(option + " takes a number of levels, not '" + depth + "'.");
        }
        return depth == null ? Integer.MAX_VALUE : Integer.parseInt(depth);
    }
}
