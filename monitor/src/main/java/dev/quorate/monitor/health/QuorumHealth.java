package dev.quorate.monitor.health;

import dev.quorate.monitor.health.Finding.Subject;
import dev.quorate.node.role.health.HealthProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The verdict on a quorum that has a leader. It is healthy only if a write was seen to commit on every voter. */
public final class QuorumHealth {
    /** From best to worst. */
    public enum Verdict {
        HEALTHY,
        /** A write commits, but a voter is missing or there is a fault. */
        DEGRADED,
        /** A majority follows the leader, but no write could be tried. */
        UNCONFIRMED,
        /** A leader is in office, but nothing commits. */
        STALLED
    }

    private final ReplicationProgress replication;
    private final CheckupComparison replies;
    private final List<Finding> findings = new ArrayList<>();

    public QuorumHealth(ReplicationProgress watched, List<CheckupReply> given) {
        replies = new CheckupComparison(watched.voters().keySet(), given);
        replication = watched.withUnfit(replies.unfit());
        writeFinding(replication).ifPresent(findings::add);
        findings.addAll(replies.findings(watched.heardFrom()));
    }

    private static Optional<Finding> writeFinding(ReplicationProgress replication) {
        return switch (replication.write()) {
            case COMMITTED -> Optional.empty();
            case UNCOMMITTED ->
                Optional.of(Finding.fault(
                        Subject.WRITE,
                        "The leader holds records that do not commit. Its own disk, or too many of the other voters,"
                                + " are not storing them."));
            case UNDECIDED ->
                Optional.of(Finding.fault(
                        Subject.WRITE,
                        "The leader has not got round to a test write, so it is stuck or far behind with its work. If"
                                + " that lasts, take a thread dump and restart controller " + replication.leaderId()
                                + "."));
            case UNTESTED ->
                Optional.of(Finding.notChecked(
                        Subject.WRITE,
                        "Whether a write can commit: the leader takes no test write, and wrote nothing itself. It is"
                                + " stuck, or its metadata.max.idle.interval.ms is 0 or long; then change something"
                                + " during the check."));
        };
    }

    public Verdict verdict() {
        return switch (replication.write()) {
            case UNCOMMITTED, UNDECIDED -> Verdict.STALLED;
            case UNTESTED -> replication.spareVoters() < 0 ? Verdict.STALLED : Verdict.UNCONFIRMED;
            case COMMITTED -> {
                if (replication.spareVoters() < 0) {
                    yield Verdict.STALLED;
                }
                boolean sound = replication.allCount() && findings.stream().noneMatch(Finding::isFault);
                yield sound ? Verdict.HEALTHY : Verdict.DEGRADED;
            }
        };
    }

    public ReplicationProgress replication() {
        return replication;
    }

    public CheckupComparison replies() {
        return replies;
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    /** How many more voters may fail, whichever they are. With a broken link it is a lower bound. */
    public int failuresTolerated() {
        if (!commits()) {
            return 0;
        }
        if (findings.stream().anyMatch(finding -> finding.isFault() && finding.subject() == Subject.LINK)) {
            return Math.min(replication.spareVoters(), hasSuccessor() ? 1 : 0);
        }
        return replication.spareVoters();
    }

    /** Why the quorum cannot do without this node, of any role, for now. Empty if it can. */
    public Optional<String> objectionToStopping(int id) {
        if (replication.voters().containsKey(id) && !replication.keepsMajorityWithout(id)) {
            return Optional.of("the voters that are left would be no majority");
        }
        if (!commits()) {
            return Optional.of("no write was seen to commit even with it");
        }
        if (id == replication.leaderId() && !hasSuccessor()) {
            return Optional.of("the voters that are left cannot reach one another to elect a leader");
        }
        return Optional.empty();
    }

    /** Held-back brokers serve by their old metadata, so the quorum's in-sync lists say nothing of what a stop costs. */
    public Optional<String> objectionToStoppingAnyBroker() {
        return replies.anyReports(HealthProblem.Kind.BROKER_AHEAD)
                ? Optional.of("a broker is ahead of the recovery, so one that stops may not be let in again")
                : Optional.empty();
    }

    private boolean commits() {
        return verdict() == Verdict.HEALTHY || verdict() == Verdict.DEGRADED;
    }

    private boolean hasSuccessor() {
        return replies.canElectAmong(replication.dependableWithout(replication.leaderId()));
    }
}
