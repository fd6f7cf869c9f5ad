package dev.quorate.controller.partition;

import dev.quorate.image.Brokers;
import dev.quorate.image.PartitionScan;
import dev.quorate.image.Topic;
import dev.quorate.image.Topics;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Preferred and unclean elections, on request (ElectLeaders) and periodic. */
public final class Elections {
    private static final Logger LOG = LoggerFactory.getLogger(Elections.class);

    /** A result, held and encoded, takes this share of what {@link AnswerBudget} reckons for an item. */
    private static final int RESULTS_PER_ITEM = 7;

    private final EffectiveConfigs configs;
    private final PendingEvictions evictions;
    private final UncleanElectionHolds holds;

    public Elections(EffectiveConfigs configs, PendingEvictions evictions, UncleanElectionHolds holds) {
        this.holds = holds;
        this.evictions = evictions;
        this.configs = configs;
    }

    public Decision<ElectLeadersResponseData> elect(Head head, Request<ElectLeadersRequestData> request) {
        ElectLeadersRequestData data = request.data();
        ElectionType type = typeOf(data.electionType());
        if (data.topicPartitions() == null) {
            return electEverywhere(head, type);
        }
        var budget = new AnswerBudget();
        long partitions = 0;
        for (var asked : data.topicPartitions()) {
            budget.spend(asked.partitions().size());
            partitions += asked.partitions().size();
        }
        var named = new NamedElections(type, data.topicPartitions().iterator());
        return partitions <= PartitionScan.VISITS_PER_STEP ? named.decide(head) : Decision.unfinished(List.of(), named);
    }

    private Decision<ElectLeadersResponseData> electEverywhere(Head head, ElectionType type) {
        Topics topics = head.image().topics();
        Brokers brokers = head.image().brokers();
        boolean preferred = type == ElectionType.PREFERRED;
        // Before any election, so that a refusal means that nothing has changed.
        int listed = preferred ? topics.imbalancedCount() : topics.leaderlessCount();
        new AnswerBudget().spend((topics.count() + Math.min(topics.count(), listed)) / 2 + listed / RESULTS_PER_ITEM);
        Map<String, ElectionResults> results = new HashMap<>();
        var failures = new ElectionResults.Failures();
        PartitionScan scan =
                preferred ? PartitionScan.imbalanced() : PartitionScan.ledBy(id -> brokers.get(id) == null);
        var sweep = new PartitionSweep(
                configs,
                evictions,
                scan,
                (changes, topic, index) -> results.computeIfAbsent(topic.name(), name -> new ElectionResults())
                        .add(index, elect(changes, changes.edit(topic, index), type), failures));
        return sweep.runInTurn(head, (last, records) -> {
            var response = new ElectLeadersResponseData();
            for (Topic topic : last.image().topics().all()) {
                response.replicaElectionResults()
                        .add(new ReplicaElectionResult()
                                .setTopic(topic.name())
                                .setPartitionResult(Objects.<List<PartitionResult>>requireNonNullElse(
                                        results.remove(topic.name()), List.of())));
            }
            return answerAfter(
                    records, response, PartitionScan.isShort(last.image().topics()));
        });
    }

    /** A large reply gets a step of its own, without records, so that it is weighed like any answer that waits. */
    private static Decision<ElectLeadersResponseData> answerAfter(
            List<MetadataRecord> records, ElectLeadersResponseData response, boolean isSmall) {
        return isSmall || records.isEmpty()
                ? Decision.inSteps(records, response)
                : Decision.unfinished(records, head -> Decision.answer(response));
    }

    /** Hands partitions back to their preferred leaders, where those are in sync again. */
    public Decision<Boolean> rebalance(Head head) {
        var sweep = new PartitionSweep(
                configs,
                evictions,
                PartitionScan.imbalanced(),
                (changes, topic, index) ->
                        changes.settle(changes.edit(topic, index).favourPreferredLeader()));
        return sweep.run(head, (last, records) -> {
            if (sweep.changed() > 0) {
                LOG.info("Moving {} partitions to their preferred leaders", sweep.changed());
            }
            return Decision.inSteps(records, true);
        });
    }

    /** Catches the partitions whose topic came to allow unclean elections after they had lost their leader. */
    public Decision<Boolean> electUncleanWhereAllowed(Head head) {
        var sweep = new PartitionSweep(configs, evictions, PartitionScan.leaderless(), (changes, topic, index) -> {
            PartitionEdit edit = changes.edit(topic, index);
            if (edit.topicAllowsUnclean()) {
                changes.settle(holds.uncleanIfAllowed(edit));
            }
        });
        return sweep.run(head, (last, records) -> {
            if (sweep.changed() > 0) {
                LOG.warn("Holding unclean elections in {} partitions, as their topics allow", sweep.changed());
            }
            return Decision.inSteps(records, true);
        });
    }

    /** The elections of one request that names its partitions. */
    private final class NamedElections implements Decision.Rest<ElectLeadersResponseData> {
        private final ElectionType type;
        private final Iterator<ElectLeadersRequestData.TopicPartitions> topics;
        private final ElectLeadersResponseData response = new ElectLeadersResponseData();
        private final ElectionResults.Failures failures = new ElectionResults.Failures();
        private String topicName = "";
        private Iterator<Integer> partitions = Collections.emptyIterator();
        private ElectionResults results = new ElectionResults();
        private boolean paused;

        NamedElections(ElectionType type, Iterator<ElectLeadersRequestData.TopicPartitions> topics) {
            this.type = type;
            this.topics = topics;
        }

        @Override
        public Decision<ElectLeadersResponseData> decide(Head head) {
            var changes = new PartitionChanges(evictions.foresee(head.image()), configs);
            for (int held = 0; hasNext(); held++) {
                if (held == PartitionScan.VISITS_PER_STEP) {
                    paused = true;
                    return Decision.unfinished(changes.records(), this);
                }
                int index = partitions.next();
                Topic topic = head.image().topics().byName(topicName);
                results.add(
                        index,
                        topic != null && topic.hasPartition(index)
                                ? elect(changes, changes.editLatest(topic, index), type)
                                : Errors.UNKNOWN_TOPIC_OR_PARTITION,
                        failures);
            }
            return answerAfter(changes.records(), response, !paused);
        }

        private boolean hasNext() {
            while (!partitions.hasNext() && topics.hasNext()) {
                var asked = topics.next();
                topicName = asked.topic();
                partitions = asked.partitions().iterator();
                results = new ElectionResults();
                response.replicaElectionResults()
                        .add(new ReplicaElectionResult().setTopic(topicName).setPartitionResult(results));
            }
            return partitions.hasNext();
        }

        @Override
        public boolean isUrgent() {
            return false;
        }
    }

    private static Errors elect(PartitionChanges changes, PartitionEdit edit, ElectionType type) {
        PartitionRecord partition = edit.before();
        if (!isNeeded(type, changes.brokers(), partition.leader(), partition.replicas()[0])) {
            return Errors.ELECTION_NOT_NEEDED;
        }
        boolean preferred = type == ElectionType.PREFERRED;
        if (changes.settle(preferred ? edit.favourPreferredLeader() : edit.acceptUncleanLeader()) != null) {
            return Errors.NONE;
        }
        return preferred ? Errors.PREFERRED_LEADER_NOT_AVAILABLE : Errors.ELIGIBLE_LEADERS_NOT_AVAILABLE;
    }

    /** A leader imported from ZooKeeper may never register, and then no session's end would free its partitions. */
    private static boolean isNeeded(ElectionType type, Brokers brokers, int leader, int preferred) {
        return type == ElectionType.PREFERRED ? leader != preferred : brokers.get(leader) == null;
    }

    private static ElectionType typeOf(byte code) {
        for (ElectionType type : ElectionType.values()) {
            if (type.value == code) {
                return type;
            }
        }
        throw new InvalidRequestException("Election type " + code + " is unknown. Use 0 (preferred) or 1 (unclean).");
    }
}
