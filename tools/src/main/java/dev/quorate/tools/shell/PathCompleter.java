package dev.quorate.tools.shell;

import dev.quorate.tools.cli.Text;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes a command's name, and then paths. */
final class PathCompleter implements Completer {
    /** More would fill screens, and take the line editor seconds to lay out. */
    static final int MAX_CANDIDATES = 500;

    private final Session session;

    PathCompleter(Session session) {
        this.session = session;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        if (line.wordIndex() == 0) {
            Interpreter.COMMANDS.forEach(command -> candidates.add(new Candidate(command)));
            return;
        }
        String typed = line.word().substring(0, line.wordCursor());
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        List<TreePath> places = session.resolve(folder);
        if (places.size() != 1) {
            return;
        }
        TreePath parent = places.get(0);
        String start = typed.substring(folder.length());
        List<String> names = parent.names().stream()
                .filter(name -> name.startsWith(start))
                .sorted()
                .toList();
        for (int i = 0; i < names.size(); i++) {
            // With the first and the last of them, the prefix that all candidates share is that of all names.
            if (i < MAX_CANDIDATES - 1 || i == names.size() - 1) {
                String name = names.get(i);
                boolean isLeaf = parent.child(name).names().isEmpty();
                String shown = isLeaf ? name : name + "/";
                candidates.add(
                        new Candidate(folder + shown, Text.safe(shown), null, null, isLeaf ? null : "/", null, isLeaf));
            }
        }
    }
}
