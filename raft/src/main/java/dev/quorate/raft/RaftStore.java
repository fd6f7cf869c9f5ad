package dev.quorate.raft;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The small facts that outlive a crash. Each write is atomic, and durable when it returns.
 *
 * <p>Raft works out from these and from the log what recovery found:
 *
 * <ul>
 *   <li>a repair marker: the log was damaged, or an earlier repair did not finish;
 *   <li>no election state and an empty log: the node is blank;
 *   <li>no election state beside a log or a snapshot: the election state was lost. So a tool that seeds a directory
 *       with a snapshot must write an election state too, and opening a directory must never invent one.
 * </ul>
 */
public interface RaftStore {
    /** What began a repair. */
    enum RepairCause {
        /** Something that the node had stored is damaged, missing or out of date. */
        DATA_LOSS,
        /** The node started blank, and found that the quorum has a log. It may be new, or have lost its disk. */
        BLANK_DIRECTORY
    }

    /** Null if the file is absent or unreadable. */
    @Nullable
    ElectionState election();

    /** The membership decides the file's version, and version 0 lists the voters. */
    void saveElection(ElectionState election, Membership membership);

    /** Why the node is in repair, in a phrase for the operator, or null if it is not. */
    @Nullable
    String repairReason();

    /** Null if the node is not in repair. */
    @Nullable
    RepairCause repairCause();

    /** Begins a repair whose ceiling is unknown. The reason is only ever shown, and nothing depends on its words. */
    void beginRepair(RepairCause cause, String reason);

    /**
     * The furthest position that this node can have acknowledged before the damage that it is repairing. What it has
     * fetched since is not counted, so its log may end beyond this. Null if that is unknown, or if it is not in repair.
     */
    @Nullable
    LogPosition repairCeiling();

    void endRepair();

    @Nullable
    History history();

    /** {@link KnownVoters#NONE} if nothing readable is stored. */
    KnownVoters knownVoters();

    void saveKnownVoters(KnownVoters known);

    /** Makes {@link #election} null, until one is saved again. */
    void forgetElection();

    /** Shows the operator whom this blank node is waiting for, each in a phrase. An empty list ends the wait. */
    void awaitFounding(List<String> unanswered);

    /** Whether the operator has told this very process to wait no longer. */
    boolean foundingConsented();

    /** Null forgets the history id. */
    void saveHistory(@Nullable History history);
}
