package dev.quorate.tools.audit;

import dev.quorate.tools.cli.Glob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin that narrows a report to some topics or some kinds of change. */
final class ChangeFilter {
    private List<Glob> topics = List.of();

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            split = ",",
            description = "Only these kinds of change: ${COMPLETION-CANDIDATES}.")
    private List<ChangeKind> kinds = new ArrayList<>();

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "Only this topic, with its partitions, configs and literal ACLs. It may hold * and ?,"
                    + " and may be repeated.")
    void setTopics(List<String> names) {
        topics = names.stream().map(Glob::new).toList();
    }

    /** @param topic the one that the change concerns, if any */
    boolean admits(ChangeKind kind, @Nullable String topic) {
        return (kinds.isEmpty() || kinds.contains(kind))
                && (topics.isEmpty() || (topic != null && topics.stream().anyMatch(glob -> glob.matches(topic))));
    }
}
