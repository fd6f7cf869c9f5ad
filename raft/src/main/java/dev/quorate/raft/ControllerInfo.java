package dev.quorate.raft;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link SenderInfo} in which a controller says who it is and what it takes the quorum to be.
 *
 * @param incarnation random, and new at every start of the process
 * @param historySettled whether a record has committed under the sender's history id
 * @param furthestAcknowledged its vote proves nothing of a candidate whose log ends before this; null if it cannot know
 * @param addresseeLostRecords on a leader's response: the asker holds less than it has acknowledged
 * @param configuredVoters its static voter list, or while its log is empty the voters that it was formatted with
 * @param vouchedFor the incarnations that it knows to be on their first start, so that they have forgotten nothing
 */
public record ControllerInfo(
        int nodeId,
        long incarnation,
        int epoch,
        boolean historySettled,
        @Nullable LogPosition furthestAcknowledged,
        boolean addresseeLostRecords,
        List<Integer> configuredVoters,
        KnownVoters known,
        List<Long> vouchedFor) {
    ControllerInfo tellingOfLoss() {
        return new ControllerInfo(
                nodeId,
                incarnation,
                epoch,
                historySettled,
                furthestAcknowledged,
                true,
                configuredVoters,
                known,
                vouchedFor);
    }
}
