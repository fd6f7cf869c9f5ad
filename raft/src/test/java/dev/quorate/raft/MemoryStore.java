package dev.quorate.raft;

import java.util.List;
import org.jspecify.annotations.Nullable;

final class MemoryStore implements RaftStore {
    @Nullable
    ElectionState election;

    @Nullable
    LogPosition repairCeiling;

    private @Nullable String repairReason;
    private @Nullable RepairCause repairCause;
    private @Nullable History history;
    private KnownVoters known = KnownVoters.NONE;
    List<String> awaited = List.of();
    boolean consented;
    /** Runs when the repair marker is durable, to show what a crash at that moment leaves. */
    Runnable whenRepairBegins = () -> {};

    @Override
    public KnownVoters knownVoters() {
        return known;
    }

    @Override
    public void saveKnownVoters(KnownVoters next) {
        known = next;
    }

    @Override
    public void forgetElection() {
        election = null;
    }

    @Override
    public void awaitFounding(List<String> unanswered) {
        awaited = unanswered;
    }

    @Override
    public boolean foundingConsented() {
        return consented;
    }

    @Override
    public @Nullable ElectionState election() {
        return election;
    }

    @Override
    public void saveElection(ElectionState next, Membership membership) {
        election = next;
    }

    @Override
    public @Nullable String repairReason() {
        return repairReason;
    }

    @Override
    public @Nullable RepairCause repairCause() {
        return repairCause;
    }

    @Override
    public void beginRepair(RepairCause cause, String reason) {
        repairCause = cause;
        repairReason = reason;
        repairCeiling = null;
        whenRepairBegins.run();
    }

    @Override
    public @Nullable LogPosition repairCeiling() {
        return repairCeiling;
    }

    @Override
    public void endRepair() {
        repairCause = null;
        repairReason = null;
        repairCeiling = null;
    }

    @Override
    public @Nullable History history() {
        return history;
    }

    @Override
    public void saveHistory(@Nullable History next) {
        history = next;
    }
}
