package dev.quorate.tools.audit;

import dev.quorate.image.Change;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.describe.Describe;
import dev.quorate.tools.source.Commit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Compares two states, by name. Between a state and one replayed from it, the cost follows the change. */
final class Differences {

    private static final String CLUSTER = "cluster";

    private final ChangeFilter filter;
    private final Consumer<Difference> sink;

    Differences(ChangeFilter filter, Consumer<Difference> sink) {
        this.filter = filter;
        this.sink = sink;
    }

    void of(Commit commit) {
        for (ControlRecord record : commit.controls()) {
            if (record instanceof ControlRecord.LeaderChange election) {
                quorum(
                        "leader",
                        new Fields()
                                .with("id", election.leaderId())
                                .with("epoch", commit.after().epoch()));
            } else if (record instanceof ControlRecord.Voters change) {
                List<Integer> ids = change.voters().voters().stream()
                        .map(voter -> voter.key().id())
                        .toList();
                quorum("voters", new Fields().with("ids", ids));
            }
        }
        between(commit.before(), commit.after(), commit.fenceCauses());
    }

    /** Raft's records give the new value alone. */
    private void quorum(String name, Fields fields) {
        report(ChangeKind.QUORUM, name, null, new Change<>(null, fields), same -> same);
    }

    void between(Committed older, Committed newer) {
        between(older, newer, Map.of());
    }

    private void between(Committed older, Committed newer, Map<Integer, FenceCause> fenceCauses) {
        MetadataImage before = older.image();
        MetadataImage after = newer.image();
        var changes = ImageChanges.between(before, after);
        number(ChangeKind.FEATURE, "kraft.version", "level", older.kraftVersion(), newer.kraftVersion());
        for (Change<FeatureLevelRecord> change : changes.features()) {
            String name = change.latest().name();
            number(
                    ChangeKind.FEATURE,
                    name,
                    "level",
                    before.features().level(name),
                    after.features().level(name));
        }
        for (Change<RegisterControllerRecord> change : changes.controllers()) {
            report(ChangeKind.CONTROLLER, "" + change.latest().controllerId(), null, change, Describe::controller);
        }
        for (Change<RegisterBrokerRecord> change : changes.brokers()) {
            FenceCause cause = fenceCauses.get(change.latest().brokerId());
            report(
                    ChangeKind.BROKER,
                    "" + change.latest().brokerId(),
                    null,
                    change,
                    broker -> cause != null && broker.fenced()
                            ? Describe.broker(broker).with("fenceCause", cause.label())
                            : Describe.broker(broker));
        }
        sorted(changes.topics(), Topic::name).forEach(this::topic);
        sorted(changes.configs(), config -> config.resourceName() + " " + config.name())
                .forEach(this::config);
        for (Change<ClientQuotaRecord> change : sorted(changes.quotas(), quota -> nameOf(quota.entity()))) {
            report(
                    ChangeKind.QUOTA,
                    nameOf(change.latest().entity()),
                    null,
                    change,
                    quota -> Describe.quotas(Map.of(quota.key(), quota.value())));
        }
        sorted(changes.acls(), entry -> entry.acl().resourceName()).forEach(this::acl);
        for (Change<UserScramCredentialRecord> change : sorted(changes.scram(), UserScramCredentialRecord::name)) {
            report(ChangeKind.SCRAM, change.latest().name(), null, change, Describe::scram);
        }
        for (Change<DelegationTokenRecord> change : sorted(changes.tokens(), DelegationTokenRecord::tokenId)) {
            report(ChangeKind.TOKEN, change.latest().tokenId(), null, change, Describe::token);
        }
        number(ChangeKind.PRODUCER_IDS, CLUSTER, "next", before.nextProducerId(), after.nextProducerId());
        number(ChangeKind.MIGRATION, CLUSTER, "state", before.zkMigrationState(), after.zkMigrationState());
    }

    /** A topic that comes or goes is one line, however many partitions it has. */
    private void topic(Change<Topic> change) {
        String name = change.latest().name();
        report(ChangeKind.TOPIC, name, name, change, Describe::topic);
        if (change.before() != null && change.after() != null && filter.admits(ChangeKind.PARTITION, name)) {
            ImageChanges.forEachPartition(
                    change,
                    partition -> emit(
                            ChangeKind.PARTITION,
                            name + "-" + partition.latest().partitionId(),
                            partition,
                            Describe::partition));
        }
    }

    private void config(Change<ConfigRecord> change) {
        byte type = change.latest().resourceType();
        String name = change.latest().resourceName();
        ChangeKind kind = switch (type) {
            case ConfigRecord.TOPIC -> ChangeKind.TOPIC_CONFIG;
            case ConfigRecord.GROUP -> ChangeKind.GROUP_CONFIG;
            case ConfigRecord.CLIENT_METRICS -> ChangeKind.CLIENT_METRICS_CONFIG;
            default -> ChangeKind.BROKER_CONFIG;
        };
        report(
                kind,
                name.isEmpty() ? Describe.DEFAULT : name,
                type == ConfigRecord.TOPIC ? name : null,
                change,
                Describe::config);
    }

    private void acl(Change<AccessControlEntryRecord> change) {
        Acl acl = change.latest().acl();
        boolean namesTopic = acl.resourceType() == ResourceType.TOPIC.code() && acl.patternType() == Acl.LITERAL;
        report(
                ChangeKind.ACL,
                Describe.pattern(acl),
                namesTopic ? acl.resourceName() : null,
                change,
                entry -> Describe.acl(entry.acl()));
    }

    private void number(ChangeKind kind, String name, String field, long before, long after) {
        if (before != after) {
            report(kind, name, null, new Change<>(before, after), value -> new Fields().with(field, value));
        }
    }

    private <V> void report(
            ChangeKind kind, String name, @Nullable String topic, Change<V> change, Function<V, Fields> describe) {
        if (filter.admits(kind, topic)) {
            emit(kind, name, change, describe);
        }
    }

    private <V> void emit(ChangeKind kind, String name, Change<V> change, Function<V, Fields> describe) {
        Fields before = change.before() == null ? null : describe.apply(change.before());
        Fields after = change.after() == null ? null : describe.apply(change.after());
        if (before == null || after == null) {
            sink.accept(new Difference(kind, name, before, after));
        } else if (!before.equals(after)) {
            sink.accept(new Difference(kind, name, before.unlike(after), after.unlike(before)));
        }
    }

    /** The sort is stable, so a topic's deletion stays ahead of its successor's creation. */
    private static <V> List<Change<V>> sorted(List<Change<V>> changes, Function<V, String> name) {
        return changes.size() < 2
                ? changes
                : changes.stream()
                        .sorted(Comparator.comparing(change -> name.apply(change.latest())))
                        .toList();
    }

    private static String nameOf(QuotaEntity entity) {
        var name = new StringJoiner(",");
        entity.parts()
                .forEach(part ->
                        name.add(part.type() + "=" + Objects.requireNonNullElse(part.name(), Describe.DEFAULT)));
        return name.toString();
    }
}
