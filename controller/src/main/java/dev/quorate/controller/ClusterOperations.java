package dev.quorate.controller;

import dev.quorate.controller.broker.Heartbeats;
import dev.quorate.controller.broker.ProducerIds;
import dev.quorate.controller.broker.Registrations;
import dev.quorate.controller.broker.RejectedHeartbeats;
import dev.quorate.controller.broker.SessionExpiry;
import dev.quorate.controller.broker.Sessions;
import dev.quorate.controller.decision.Operations;
import dev.quorate.controller.partition.DirectoryAssignments;
import dev.quorate.controller.partition.Elections;
import dev.quorate.controller.partition.Failover;
import dev.quorate.controller.partition.IsrUpdates;
import dev.quorate.controller.partition.PendingEvictions;
import dev.quorate.controller.partition.Reassignments;
import dev.quorate.controller.quota.MutationQuota;
import dev.quorate.controller.topic.PartitionCreation;
import dev.quorate.controller.topic.TopicCreation;
import dev.quorate.controller.topic.TopicDeletion;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.Decision;

/** Mounts the decisions about brokers, partitions and topics. */
final class ClusterOperations {

    private ClusterOperations() {}

    static void mount(Operations operations, ControllerContext context) {
        var configs = new EffectiveConfigs(context.settings());
        var evictions = new PendingEvictions();
        mountBrokers(operations, context, new Failover(configs, evictions));
        mountPartitions(operations, context.settings().controller(), configs, evictions);
        mountTopics(operations, context, evictions);
    }

    private static void mountBrokers(Operations operations, ControllerContext context, Failover failover) {
        var sessions = new Sessions(context.settings().controller().sessionTimeoutMs());
        operations.onActivation(head -> {
            sessions.start(head);
            // The last controller may have unfenced a broker and died before it had written the elections.
            return failover.electWhereLeaderless().run(head, (last, records) -> Decision.inSteps(records, true));
        });
        operations.onDeactivation(sessions::clear);
        var expiry = new SessionExpiry(sessions, failover);
        operations.every(expiry.periodMs(), expiry);

        var registrations = new Registrations(context.clusterId(), sessions, failover);
        var heartbeats = new Heartbeats(sessions, failover, context.clock());
        operations.command(Apis.BROKER_REGISTRATION, registrations::register);
        operations.command(Apis.UNREGISTER_BROKER, registrations::unregister);
        operations.command(
                Apis.BROKER_HEARTBEAT, heartbeats::answerIfRoutine, new RejectedHeartbeats(heartbeats::decide));
        operations.command(Apis.ALLOCATE_PRODUCER_IDS, ProducerIds::allocate);
    }

    private static void mountPartitions(
            Operations operations, ControllerSettings settings, EffectiveConfigs configs, PendingEvictions evictions) {
        operations.command(Apis.ALTER_PARTITION, evictions.foreseenBy(new IsrUpdates(configs)::alter));
        operations.command(
                Apis.ASSIGN_REPLICAS_TO_DIRS, evictions.foreseenBy(new DirectoryAssignments(configs)::assign));
        operations.command(Apis.ALTER_PARTITION_REASSIGNMENTS, evictions.foreseenBy(new Reassignments(configs)::alter));
        operations.query(Apis.LIST_PARTITION_REASSIGNMENTS, Reassignments::list);

        var elections = new Elections(configs, evictions);
        operations.command(Apis.ELECT_LEADERS, elections::elect);
        operations.every(settings.uncleanLeaderElectionIntervalMs(), elections::electUncleanWhereAllowed);
        if (settings.autoLeaderRebalance()) {
            operations.every(settings.leaderImbalanceCheckIntervalMs(), elections::rebalance);
        }
    }

    private static void mountTopics(Operations operations, ControllerContext context, PendingEvictions evictions) {
        NodeSettings settings = context.settings();
        var quota = new MutationQuota(settings.controller());
        operations.command(
                Apis.CREATE_TOPICS,
                evictions.foreseenBy(new TopicCreation(settings, context.policies(), quota, context.random())));
        operations.command(
                Apis.CREATE_PARTITIONS, evictions.foreseenBy(new PartitionCreation(quota, context.random())));
        operations.command(Apis.DELETE_TOPICS, new TopicDeletion(settings.controller(), quota));
    }
}
