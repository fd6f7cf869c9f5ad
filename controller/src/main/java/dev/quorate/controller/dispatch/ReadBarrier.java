package dev.quorate.controller.dispatch;

import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.CallExecutor;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import org.apache.kafka.common.protocol.Errors;

/**
 * Lets a read go on once this node is known to have led after it arrived. From then on the committed image holds every
 * write that was acknowledged before the read began, so an answer from it is linearizable.
 */
record ReadBarrier(Call<?, ?> call, Replica replica, CallExecutor worker, Runnable read) implements Proposal<Boolean> {
    @Override
    public Decision<Boolean> decide(Head head) {
        return Decision.answer(true);
    }

    @Override
    public void complete(Boolean reply, long endOffset) {
        replica.reach(endOffset).thenRun(read);
    }

    @Override
    public void fail(Errors error, String message) {
        worker.refuse(call, error, message);
    }
}
