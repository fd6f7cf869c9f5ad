package dev.quorate.controller;

import dev.quorate.controller.broker.EarlyFencing;
import dev.quorate.controller.broker.Fencings;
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
import dev.quorate.controller.partition.LeaderHandBack;
import dev.quorate.controller.partition.PendingEvictions;
import dev.quorate.controller.partition.Reassignments;
import dev.quorate.controller.partition.UncleanElectionHolds;
import dev.quorate.controller.quota.MutationQuota;
import dev.quorate.controller.topic.PartitionCreation;
import dev.quorate.controller.topic.TopicCreation;
import dev.quorate.controller.topic.TopicDeletion;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.Decision;
import java.util.OptionalLong;

/** Mounts the decisions about brokers, partitions and topics. */
final class ClusterOperations {

    private ClusterOperations() {}

    /** Returns the decision that evidence of a broker's death leads to. */
    static EarlyFencing mount(Operations operations, ControllerContext context) {
        var configs = new EffectiveConfigs(context.settings());
        var evictions = new PendingEvictions();
        var holds = new UncleanElectionHolds();
        EarlyFencing earlyFencing = mountBrokers(operations, context, new Failover(configs, evictions, holds));
        mountPartitions(operations, context.settings().controller(), configs, evictions, holds);
        mountTopics(operations, context, evictions);
        return earlyFencing;
    }

    private static EarlyFencing mountBrokers(Operations operations, ControllerContext context, Failover failover) {
        ControllerSettings settings = context.settings().controller();
        var sessions = new Sessions(settings.sessionTimeoutMs());
        var fencings = new Fencings(context.meters());
        var earlyFencing = new EarlyFencing(sessions, failover, fencings, context.clock());
        operations.onActivation(head -> {
            sessions.start(head);
            if (settings.earlyFencing()) {
                earlyFencing.onActivation(head);
            }
            // The last controller may have unfenced a broker and died before it had written the elections.
            return failover.electWhereLeaderless().run(head, (last, records) -> Decision.inSteps(records, true));
        });
        operations.onDeactivation(sessions::clear);
        operations.onDeactivation(failover.holds()::clear);
        var expiry = new SessionExpiry(sessions, failover, fencings);
        operations.every(expiry.periodMs(), expiry);

        var registrations = new Registrations(context.clusterId(), sessions, failover, settings.earlyFencing());
        var heartbeats = new Heartbeats(sessions, failover, fencings, context.clock());
        operations.command(Apis.BROKER_REGISTRATION, registrations::register);
        operations.command(Apis.UNREGISTER_BROKER, registrations::unregister);
        operations.command(
                Apis.BROKER_HEARTBEAT, heartbeats::answerIfRoutine, new RejectedHeartbeats(heartbeats::decide));
        operations.command(Apis.ALLOCATE_PRODUCER_IDS, ProducerIds::allocate);
        return earlyFencing;
    }

    private static void mountPartitions(
            Operations operations,
            ControllerSettings settings,
            EffectiveConfigs configs,
            PendingEvictions evictions,
            UncleanElectionHolds holds) {
        operations.command(Apis.ALTER_PARTITION, evictions.foreseenBy(new IsrUpdates(configs)::alter));
        operations.command(
                Apis.ASSIGN_REPLICAS_TO_DIRS, evictions.foreseenBy(new DirectoryAssignments(configs, holds)::assign));
        operations.command(
                Apis.ALTER_PARTITION_REASSIGNMENTS, evictions.foreseenBy(new Reassignments(configs, holds)::alter));
        operations.query(Apis.LIST_PARTITION_REASSIGNMENTS, Reassignments::list);

        var elections = new Elections(configs, evictions, holds);
        operations.command(Apis.ELECT_LEADERS, elections::elect);
        operations.every(settings.uncleanLeaderElectionIntervalMs(), elections::electUncleanWhereAllowed);
        OptionalLong intervalMs = settings.leaderImbalanceCheckIntervalMs();
        if (settings.autoLeaderRebalance() && intervalMs.isPresent()) {
            operations.every(intervalMs.getAsLong(), elections::rebalance);
        } else if (settings.autoLeaderRebalance()) {
            var handBack = new LeaderHandBack(configs, evictions);
            operations.every(LeaderHandBack.PERIOD_MS, handBack);
            operations.onDeactivation(handBack::reset);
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
