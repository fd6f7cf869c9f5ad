package dev.quorate.controller.partition;

import dev.quorate.image.Brokers;
import dev.quorate.image.Topic;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.config.EffectiveConfigs;
import dev.quorate.node.replica.Decision;
import dev.quorate.node.replica.Head;
import dev.quorate.node.rpc.AnswerBudget;
import dev.quorate.node.rpc.Request;
import java.util.List;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Preferred and unclean elections, on request (ElectLeaders) and periodic. */
public final class Elections {
    private static final Logger LOG = LoggerFactory.getLogger(Elections.class);

    private final EffectiveConfigs configs;

    public Elections(EffectiveConfigs configs) {
        this.configs = configs;
    }

    public Decision<ElectLeadersResponseData> elect(Head head, Request<ElectLeadersRequestData> request) {
        ElectLeadersRequestData data = request.data();
        ElectionType type = typeOf(data.electionType());
        var changes = new PartitionChanges(head.image(), configs);
        var response = new ElectLeadersResponseData();
        if (data.topicPartitions() == null) {
            boolean anyNeeded =
                    type != ElectionType.PREFERRED || head.image().topics().imbalancedCount() > 0;
            for (Topic topic : head.image().topics().all()) {
                List<PartitionResult> results = addResults(response, topic.name());
                for (int index = 0; anyNeeded && index < topic.partitionCount(); index++) {
                    if (isNeeded(type, changes.brokers(), topic.leader(index), topic.preferredReplica(index))) {
                        results.add(elect(changes, changes.edit(topic, index), type));
                    }
                }
            }
        } else {
            var budget = new AnswerBudget();
            for (var asked : data.topicPartitions()) {
                budget.spend(asked.partitions().size());
                List<PartitionResult> results = addResults(response, asked.topic());
                Topic topic = head.image().topics().byName(asked.topic());
                for (int index : asked.partitions()) {
                    results.add(
                            topic != null && topic.hasPartition(index)
                                    ? elect(changes, changes.editLatest(topic, index), type)
                                    : result(index, Errors.UNKNOWN_TOPIC_OR_PARTITION, "There is no such partition."));
                }
            }
        }
        return Decision.inSteps(changes.records(), response);
    }

    /** Hands partitions back to their preferred leaders, where those are in sync again. */
    public List<MetadataRecord> rebalance(Head head) {
        var changes = new PartitionChanges(head.image(), configs);
        head.image()
                .topics()
                .forEachImbalanced((topic, index) ->
                        changes.settle(changes.edit(topic, index).favourPreferredLeader()));
        if (!changes.records().isEmpty()) {
            LOG.info(
                    "Moving {} partitions to their preferred leaders",
                    changes.records().size());
        }
        return changes.records();
    }

    /** Catches the partitions whose topic came to allow unclean elections after they had lost their leader. */
    public List<MetadataRecord> electUncleanWhereAllowed(Head head) {
        var changes = new PartitionChanges(head.image(), configs);
        head.image().topics().forEachLeaderless((topic, index) -> {
            PartitionEdit edit = changes.edit(topic, index);
            if (edit.topicAllowsUnclean()) {
                changes.settle(edit.acceptUncleanLeader());
            }
        });
        if (!changes.records().isEmpty()) {
            LOG.warn(
                    "Holding unclean elections in {} partitions, as their topics allow",
                    changes.records().size());
        }
        return changes.records();
    }

    private static PartitionResult elect(PartitionChanges changes, PartitionEdit edit, ElectionType type) {
        PartitionRecord partition = edit.before();
        int index = partition.partitionId();
        if (!isNeeded(type, changes.brokers(), partition.leader(), partition.replicas()[0])) {
            return result(index, Errors.ELECTION_NOT_NEEDED, "The partition has such a leader already.");
        }
        if (changes.settle(type == ElectionType.PREFERRED ? edit.favourPreferredLeader() : edit.acceptUncleanLeader())
                != null) {
            return result(index, Errors.NONE, null);
        }
        return type == ElectionType.PREFERRED
                ? result(
                        index,
                        Errors.PREFERRED_LEADER_NOT_AVAILABLE,
                        "The preferred leader is down or out of sync. Try again once it has caught up.")
                : result(index, Errors.ELIGIBLE_LEADERS_NOT_AVAILABLE, "No replica is online. Start one of them.");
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

    private static List<PartitionResult> addResults(ElectLeadersResponseData response, String topic) {
        var results = new ReplicaElectionResult().setTopic(topic);
        response.replicaElectionResults().add(results);
        return results.partitionResult();
    }

    private static PartitionResult result(int index, Errors error, @Nullable String message) {
        return new PartitionResult()
                .setPartitionId(index)
                .setErrorCode(error.code())
                .setErrorMessage(message);
    }
}
