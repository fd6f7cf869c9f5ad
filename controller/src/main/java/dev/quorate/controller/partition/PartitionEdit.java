package dev.quorate.controller.partition;

import static dev.quorate.controller.partition.BrokerIds.NONE;
import static dev.quorate.controller.partition.BrokerIds.concat;
import static dev.quorate.controller.partition.BrokerIds.contains;
import static dev.quorate.controller.partition.BrokerIds.containsAll;
import static dev.quorate.controller.partition.BrokerIds.without;
import static dev.quorate.image.record.PartitionChangeRecord.LEADER_UNCHANGED;
import static dev.quorate.image.record.PartitionChangeRecord.RECOVERY_UNCHANGED;
import static dev.quorate.image.record.PartitionRecord.NO_LEADER;
import static dev.quorate.image.record.PartitionRecord.RECOVERING;

import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of a partition. A caller says what has happened, and {@link #settle} draws the consequences, always
 * in the same order: finish a reassignment, update the eligible leader replicas (ELR), find a leader.
 *
 * <p>The safety argument: every ISR member has all committed messages. While the ISR is smaller than
 * {@code min.insync.replicas} nothing more commits, so a replica that left it then still has them all, unless it has
 * lost its page cache since. Such replicas form the ELR. Any other leader may lose messages, and is marked as
 * recovering.
 */
final class PartitionEdit {
    private static final int NOBODY = -1;

    private final PartitionRecord before;
    private final PartitionRules rules;

    private int[] replicas;
    private int[] adding;
    private int[] removing;
    private int[] isr;
    private int[] elr;
    private int leader;
    private byte recoveryState;
    private int movedReplica = NOBODY;
    private UUID newDirectory = Directories.UNASSIGNED;

    private int barredFromLeading = NOBODY;
    private int barredFromElr = NOBODY;
    private boolean favoursPreferred;
    private boolean acceptsUnclean;

    PartitionEdit(PartitionRecord before, PartitionRules rules) {
        this.before = before;
        this.rules = rules;
        replicas = before.replicas();
        adding = before.addingReplicas();
        removing = before.removingReplicas();
        isr = before.isr();
        elr = before.eligibleLeaderReplicas();
        leader = before.leader();
        recoveryState = before.leaderRecoveryState();
    }

    PartitionRecord before() {
        return before;
    }

    boolean topicAllowsUnclean() {
        return rules.allowsUnclean();
    }

    /** The broker has stopped serving this partition, with its log intact. */
    PartitionEdit evict(int broker) {
        isr = without(isr, broker);
        barredFromLeading = broker;
        return this;
    }

    /** The broker's log may have lost messages. */
    PartitionEdit distrust(int broker) {
        barredFromElr = broker;
        return evict(broker);
    }

    PartitionEdit isr(int[] members) {
        isr = members;
        return this;
    }

    PartitionEdit recoveryState(byte state) {
        recoveryState = state;
        return this;
    }

    PartitionEdit assignment(int[] allReplicas, int[] addingReplicas, int[] removingReplicas) {
        replicas = allReplicas;
        adding = addingReplicas;
        removing = removingReplicas;
        return this;
    }

    PartitionEdit directory(int broker, UUID directory) {
        movedReplica = broker;
        newDirectory = directory;
        return this;
    }

    PartitionEdit favourPreferredLeader() {
        favoursPreferred = true;
        return this;
    }

    PartitionEdit acceptUncleanLeader() {
        acceptsUnclean = true;
        return this;
    }

    PartitionEdit acceptUncleanLeaderIfTopicDoes() {
        acceptsUnclean = rules.allowsUnclean();
        return this;
    }

    /** The record that takes the partition to its new state, or null if it is there already. Call it once. */
    @Nullable
    PartitionChangeRecord settle() {
        finishReassignment();
        updateElr();
        elect();
        if (!rules.keepsElr()) {
            elr = NONE;
            if (isr.length == 0) {
                // With no ELR to remember them, the last member stays in the ISR so that it can lead again. Of several
                // that go together only the leader does: the first one back would wait for the others at every write.
                isr = contains(before.isr(), before.leader()) ? new int[] {before.leader()} : before.isr();
            }
        }
        int[] changedReplicas = ifChanged(before.replicas(), replicas);

        var change = new PartitionChangeRecord(
                before.topicId(),
                before.partitionId(),
                ifChanged(before.isr(), isr),
                startsLeaderEpoch() ? leader : LEADER_UNCHANGED,
                changedReplicas,
                ifChanged(before.removingReplicas(), removing),
                ifChanged(before.addingReplicas(), adding),
                recoveryState == before.leaderRecoveryState() ? RECOVERY_UNCHANGED : recoveryState,
                changedReplicas == null && movedReplica == NOBODY ? null : changedDirectories(),
                ifChanged(before.eligibleLeaderReplicas(), elr),
                ifChanged(before.lastKnownElr(), lastKnownLeader()));
        return change.isEmpty() ? null : change;
    }

    private void finishReassignment() {
        if (adding.length == 0 && removing.length == 0) {
            return;
        }
        int[] staying = without(replicas, removing);
        int[] stayingInSync = without(isr, removing);
        // Lowering the replication factor must not leave the partition under-replicated as well.
        int[] awaited = removing.length > adding.length ? staying : adding;
        if (stayingInSync.length > 0 && containsAll(stayingInSync, awaited)) {
            assignment(staying, NONE, NONE).isr(stayingInSync);
        }
    }

    private void updateElr() {
        if (!rules.keepsElr()) {
            return;
        }
        if (isr.length >= rules.minIsr()) {
            elr = NONE;
            return;
        }
        int[] complete = without(concat(without(elr, before.isr()), before.isr()), barredFromElr);
        // A broker that is no replica any more deletes its copy, and would come back empty.
        elr = without(without(complete, isr), without(complete, replicas));
    }

    private void elect() {
        int chosen = cleanLeader();
        if (chosen != NO_LEADER) {
            if (chosen != leader && contains(elr, chosen)) {
                isr = new int[] {chosen};
                elr = without(elr, chosen);
            }
        } else {
            chosen = uncleanLeader();
            if (chosen != NO_LEADER && chosen != leader) {
                isr = new int[] {chosen};
                elr = NONE;
                recoveryState = RECOVERING;
            }
        }
        leader = chosen;
    }

    private int cleanLeader() {
        if (favoursPreferred && mayLeadCleanly(replicas[0])) {
            return replicas[0];
        }
        if (mayLeadCleanly(leader)) {
            return leader;
        }
        for (int replica : replicas) {
            if (mayLeadCleanly(replica)) {
                return replica;
            }
        }
        return NO_LEADER;
    }

    private int uncleanLeader() {
        int[] last = before.lastKnownElr();
        if (rules.keepsElr() && isr.length == 0 && elr.length == 0 && last.length == 1 && mayLead(last[0])) {
            // No replica is known to be complete, so waiting gains nothing. The last leader had the most.
            return last[0];
        }
        if (acceptsUnclean) {
            for (int replica : replicas) {
                if (mayLead(replica)) {
                    return replica;
                }
            }
        }
        return NO_LEADER;
    }

    private boolean mayLeadCleanly(int broker) {
        return contains(isr.length > 0 ? isr : elr, broker) && mayLead(broker);
    }

    private boolean mayLead(int id) {
        if (id == barredFromLeading || !contains(replicas, id)) {
            return false;
        }
        RegisterBrokerRecord broker = rules.brokers().get(id);
        return broker != null && broker.isActive() && LogDirs.isOnline(broker, directoryOf(id));
    }

    /** Brokers stop a dropped replica only on a new leader epoch, and old ones need it for a smaller ISR too. */
    private boolean startsLeaderEpoch() {
        return leader != before.leader()
                || !containsAll(replicas, before.replicas())
                || (!rules.version().keepsLeaderEpochOnIsrShrink() && !containsAll(isr, before.isr()));
    }

    /** Kafka keeps the leader that a leaderless partition had last in the field named "last known ELR". */
    private int[] lastKnownLeader() {
        int[] known = before.lastKnownElr();
        if (!rules.keepsElr() || !startsLeaderEpoch()) {
            return known;
        }
        if (leader != NO_LEADER) {
            return NONE;
        }
        return known.length == 0 && before.leader() != NO_LEADER ? new int[] {before.leader()} : known;
    }

    private @Nullable List<UUID> changedDirectories() {
        List<UUID> all = new ArrayList<>(replicas.length);
        for (int replica : replicas) {
            all.add(replica == movedReplica ? newDirectory : directoryOf(replica));
        }
        return rules.version().hasDirectories() && !all.equals(before.directories()) ? all : null;
    }

    private UUID directoryOf(int broker) {
        return contains(before.replicas(), broker)
                ? LogDirs.ofReplica(before, broker)
                : LogDirs.forNewReplica(rules.brokers().get(broker));
    }

    private static int @Nullable [] ifChanged(int[] before, int[] after) {
        return Arrays.equals(before, after) ? null : after;
    }
}
