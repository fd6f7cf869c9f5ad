package dev.quorate.tools.admin.topic;

import dev.quorate.storage.Uuids;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.topic.TopicReport.Filter;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** With the flags of Kafka's {@code kafka-topics.sh}. */
@Command(
        name = "topics",
        description = "Lists, describes, creates, grows and deletes topics.",
        footer =
                "%nExample:%n  quorate topics --bootstrap-server localhost:9092 --create --topic orders --partitions 6")
public final class TopicsCommand extends Subcommand {
    @Option(names = "--list", description = "Print the names of topics.")
    private boolean list;

    @Option(names = "--describe", description = "Print topics with their configs and partitions.")
    private boolean describe;

    @Option(names = "--create", description = "Create a topic.")
    private boolean create;

    @Option(names = "--alter", description = "Raise the number of partitions.")
    private boolean alter;

    @Option(names = "--delete", description = "Delete topics and their messages.")
    private boolean delete;

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "A topic. What cannot be a name is a regular expression.")
    private @Nullable String topic;

    @Option(names = "--topic-id", paramLabel = "ID", description = "With --describe, a topic by its id.")
    private @Nullable String topicId;

    @Option(names = "--partitions", paramLabel = "N", description = "How many partitions the topic has afterwards.")
    private @Nullable Integer partitions;

    @Option(names = "--replication-factor", paramLabel = "N", description = "How many replicas each partition has.")
    private @Nullable Short replicationFactor;

    @Option(names = "--replica-assignment", paramLabel = "1:2,2:3", description = "The brokers of every partition.")
    private @Nullable String assignment;

    @Option(names = "--config", paramLabel = "KEY=VALUE", description = "With --create, one of the topic's configs.")
    private final Map<String, String> configs = new LinkedHashMap<>();

    @Option(names = "--if-exists", description = "A missing topic is no error.")
    private boolean ifExists;

    @Option(names = "--if-not-exists", description = "With --create, an existing topic is no error.")
    private boolean ifNotExists;

    @Option(names = "--exclude-internal", description = "Leave out Kafka's own topics.")
    private boolean excludeInternal;

    @Option(names = "--under-replicated-partitions", description = "Describe partitions with a replica out of sync.")
    private boolean underReplicated;

    @Option(names = "--unavailable-partitions", description = "Describe partitions with no leader.")
    private boolean unavailable;

    @Option(names = "--under-min-isr-partitions", description = "Describe partitions below min.insync.replicas.")
    private boolean underMinIsr;

    @Option(names = "--at-min-isr-partitions", description = "Describe partitions right at min.insync.replicas.")
    private boolean atMinIsr;

    @Option(names = "--topics-with-overrides", description = "Describe topics that have configs of their own.")
    private boolean withOverrides;

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    protected int run(Terminal terminal) {
        checkFlags();
        try (var admin = new Admin(cluster, terminal)) {
            TopicDirectory directory = TopicDirectory.of(admin);
            Errors missing = ifExists ? Errors.UNKNOWN_TOPIC_OR_PARTITION : Errors.NONE;
            if (create) {
                new TopicChanges(admin, ifNotExists ? Errors.TOPIC_ALREADY_EXISTS : Errors.NONE).create(newTopic());
            } else if (list) {
                printNames(terminal, matching(directory));
            } else if (describe) {
                describe(new TopicReport(admin, directory, filters()), directory);
            } else if (alter) {
                grow(new TopicChanges(admin, missing), directory);
            } else {
                delete(new TopicChanges(admin, missing), directory, terminal);
            }
        }
        return ExitCode.OK;
    }

    private void checkFlags() {
        require(
                Stream.of(list, describe, create, alter, delete)
                                .filter(given -> given)
                                .count()
                        == 1,
                "Give one of --list, --describe, --create, --alter and --delete.");
        require(list || describe || topic != null, "Name the topic with --topic.");
        require(
                describe || (topicId == null && filters().isEmpty()),
                "--topic-id and the filters go only with --describe.");
        require(
                create || (configs.isEmpty() && replicationFactor == null),
                "--config and --replication-factor go only with --create. To change configs, use 'quorate configs'.");
        require(
                create || alter || (partitions == null && assignment == null),
                "--partitions and --replica-assignment go only with --create or --alter.");
        require(!alter || partitions != null, "Give the new number of partitions with --partitions.");
        require(
                !create || assignment == null || (partitions == null && replicationFactor == null),
                "--replica-assignment already says how many partitions and replicas there are.");
        require(
                (partitions == null || partitions > 0) && (replicationFactor == null || replicationFactor > 0),
                "--partitions and --replication-factor must be at least 1.");
    }

    private void printNames(Terminal terminal, List<String> names) {
        if (json.isWanted()) {
            terminal.printJson(names);
        } else {
            names.forEach(terminal::println);
        }
    }

    private void describe(TopicReport report, TopicDirectory directory) {
        List<String> names = ifExists ? matching(directory) : selected(directory);
        if (json.isWanted()) {
            report.printJson(names);
        } else {
            report.printText(names);
        }
    }

    private void grow(TopicChanges changes, TopicDirectory directory) {
        for (String name : selected(directory)) {
            List<List<Integer>> added = null;
            if (assignment != null) {
                List<List<Integer>> all = parseAssignment(assignment);
                int existing = directory.describe(List.of(name)).stream()
                        .mapToInt(state -> state.partitions().size())
                        .sum();
                added = all.subList(Math.min(existing, all.size()), all.size());
            }
            changes.grow(name, Objects.requireNonNull(partitions), added);
        }
    }

    private void delete(TopicChanges changes, TopicDirectory directory, Terminal terminal) {
        List<String> names = selected(directory);
        if (!names.isEmpty()) {
            confirmation.require(
                    terminal,
                    names.stream()
                            .map(name -> "Delete topic " + name + " and all its messages.")
                            .toList());
            changes.delete(names);
        }
    }

    /** A plain name needs no listing: the request that uses it finds out whether it exists. */
    private List<String> selected(TopicDirectory directory) {
        if (topicId == null && topic != null && Topic.isValid(topic)) {
            return List.of(topic);
        }
        List<String> names = matching(directory);
        if (names.isEmpty() && !ifExists && (topic != null || topicId != null)) {
            throw new CommandException(
                    "No topic matches '" + (topicId != null ? topicId : topic) + "'. Use --list to see them.");
        }
        return names;
    }

    private List<String> matching(TopicDirectory directory) {
        Predicate<String> wanted = namePattern();
        var names = new ArrayList<String>();
        directory.ids().forEach((name, id) -> {
            if ((topicId != null ? Uuids.text(id).equals(topicId) : wanted.test(name))
                    && !(excludeInternal && Topic.isInternal(name))) {
                names.add(name);
            }
        });
        return names;
    }

    /** A legal name stands for itself, so that deleting {@code a.b} spares {@code a-b}. */
    private Predicate<String> namePattern() {
        if (topic == null) {
            return name -> true;
        }
        try {
            return Topic.isValid(topic)
                    ? topic::equals
                    : Pattern.compile(topic.replace(',', '|')).asMatchPredicate();
        } catch (PatternSyntaxException e) {
            throw usageError("--topic is neither a name nor a regular expression: " + e.getDescription());
        }
    }

    private CreatableTopic newTopic() {
        var created = new CreatableTopic()
                .setName(topic)
                .setNumPartitions(Objects.requireNonNullElse(partitions, -1))
                .setReplicationFactor(Objects.requireNonNullElse(replicationFactor, (short) -1));
        if (assignment != null) {
            for (List<Integer> brokers : parseAssignment(assignment)) {
                created.assignments()
                        .add(new CreatableReplicaAssignment()
                                .setPartitionIndex(created.assignments().size())
                                .setBrokerIds(brokers));
            }
        }
        configs.forEach((key, value) -> created.configs()
                .add(new CreatableTopicConfig().setName(key.strip()).setValue(value.strip())));
        return created;
    }

    private List<List<Integer>> parseAssignment(String text) {
        try {
            return Arrays.stream(text.split(",", -1))
                    .map(brokers -> Arrays.stream(brokers.split(":", -1))
                            .map(id -> Integer.valueOf(id.strip()))
                            .toList())
                    .toList();
        } catch (NumberFormatException e) {
            throw usageError("Write --replica-assignment with colons between brokers and commas between partitions.");
        }
    }

    private Set<Filter> filters() {
        var filters = EnumSet.noneOf(Filter.class);
        Map.of(
                        Filter.UNDER_REPLICATED,
                        underReplicated,
                        Filter.UNAVAILABLE,
                        unavailable,
                        Filter.UNDER_MIN_ISR,
                        underMinIsr,
                        Filter.AT_MIN_ISR,
                        atMinIsr,
                        Filter.WITH_OVERRIDES,
                        withOverrides)
                .forEach((filter, given) -> {
                    if (given) {
                        filters.add(filter);
                    }
                });
        return filters;
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw usageError(otherwise);
        }
    }
}
