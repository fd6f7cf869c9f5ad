package dev.quorate.tools.audit;

import dev.quorate.image.record.Origin;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.Commit;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin that chooses among commits and prints them: a line of text a change, or a line of JSON a commit. */
final class CommitReport {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    @Mixin
    private ChangeFilter filter = new ChangeFilter();

    @Mixin
    private JsonOption json = new JsonOption();

    @Option(
            names = "--principal",
            paramLabel = "TYPE:NAME",
            description = "Only what this principal asked for. It may be repeated.")
    private List<String> principals = new ArrayList<>();

    /** False if nothing in the commit is wanted. */
    boolean print(Commit commit, Terminal terminal) {
        Origin origin = commit.origin();
        if (!principals.isEmpty() && (origin == null || !principals.contains(origin.principal()))) {
            return false;
        }
        List<Difference> differences = new ArrayList<>();
        new Differences(filter, differences::add).of(commit);
        if (differences.isEmpty()) {
            return false;
        }
        String time = TIME.format(Instant.ofEpochMilli(commit.after().timestampMs()));
        if (json.isWanted()) {
            printJson(commit, time, differences, terminal);
        } else {
            String who = origin == null
                    ? "- - -"
                    : origin.principal() + " " + origin.clientAddress() + " " + requestName(origin);
            String prefix = time + " " + commit.offset() + " " + who + "  ";
            differences.forEach(difference -> terminal.println(prefix + difference.toText()));
        }
        return true;
    }

    private void printJson(Commit commit, String time, List<Difference> differences, Terminal terminal) {
        Origin origin = commit.origin();
        terminal.printJson(new Fields()
                .with("offset", commit.offset())
                .with("epoch", commit.after().epoch())
                .with("time", time)
                .with("principal", origin == null ? null : origin.principal())
                .with("clientAddress", origin == null ? null : origin.clientAddress())
                .with("request", origin == null ? null : requestName(origin))
                .withEach("changes", differences, Difference::toFields));
    }

    /** Kafka's own table of names takes half a second to load. */
    private static String requestName(Origin origin) {
        for (Api<?, ?> api : Apis.all()) {
            if (api.key() == origin.apiKey()) {
                return api.name();
            }
        }
        return "Api" + origin.apiKey();
    }
}
