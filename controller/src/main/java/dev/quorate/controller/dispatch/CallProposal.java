package dev.quorate.controller.dispatch;

import dev.quorate.controller.decision.Command;
import dev.quorate.image.record.Origin;
import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Proposal;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.jspecify.annotations.Nullable;

/** A client's request on its way through the state loop. */
final class CallProposal<Q extends ApiMessage, R extends ApiMessage> implements Proposal<R> {
    private static final int HEAP_BYTES_PER_WIRE_BYTE = 4;

    /** Told how far a proposal has come, on whichever thread has it. */
    interface Follower {
        Follower NOBODY = new Follower() {};

        default void onDeciding() {}

        /** Follows each step of a decision, also one that throws. */
        default void onDecided(int records, boolean isLastStep) {}

        /** Comes once, with or without a decision before it, and must see to it that {@code send} runs. */
        default void answer(Runnable send) {
            send.run();
        }
    }

    private final Call<Q, R> call;
    private final Command<Q, R> command;
    private final Consumer<R> next;
    private Follower follower = Follower.NOBODY;
    private boolean disconnected;

    CallProposal(Call<Q, R> call, Command<Q, R> command, Consumer<R> next) {
        this.next = next;
        this.call = call;
        this.command = command;
    }

    Call<Q, R> call() {
        return call;
    }

    void follow(Follower newFollower) {
        follower = newFollower;
    }

    /** Does what needs no state, ahead of the state loop. If this returns false, the call has ended. */
    boolean parseOrRefuse() {
        try {
            call.api().checkItems(call.data());
            return true;
        } catch (ApiException refusal) {
            call.refuse(Errors.forException(refusal), refusal.getMessage());
            return false;
        } catch (MalformedRequestException e) {
            return false;
        }
    }

    @Override
    public Decision<R> decide(Head head) {
        return step(head, null);
    }

    private Decision<R> step(Head head, Decision.@Nullable Rest<R> resumed) {
        follower.onDeciding();
        int records = 0;
        Decision.Rest<R> rest = null;
        try {
            Decision<R> decision = resumed == null ? decideOrRefuse(head) : resumed.decide(head);
            records = decision.records().size();
            rest = decision.rest();
            return rest == null ? decision : Decision.unfinished(decision.records(), new FollowedRest(rest));
        } finally {
            follower.onDecided(records, rest == null);
        }
    }

    private final class FollowedRest implements Decision.Rest<R> {
        private final Decision.Rest<R> rest;

        FollowedRest(Decision.Rest<R> rest) {
            this.rest = rest;
        }

        @Override
        public Decision<R> decide(Head head) {
            if (call.api().has(Trait.STOPS_WITH_CALLER) && call.hasCallerLeft()) {
                throw Errors.REQUEST_TIMED_OUT.exception();
            }
            return step(head, rest);
        }

        @Override
        public boolean isUrgent() {
            return rest.isUrgent();
        }

        @Override
        public void abandon() {
            rest.abandon();
        }
    }

    private Decision<R> decideOrRefuse(Head head) {
        try {
            return command.decide(head, call);
        } catch (ApiException refusal) {
            // A refusal rests on the head image as any answer does, so it too must wait until that is confirmed.
            return Decision.answer(call.api().refusal(call, Errors.forException(refusal), refusal.getMessage()));
        } catch (MalformedRequestException e) {
            disconnected = true;
            throw Errors.INVALID_REQUEST.exception();
        }
    }

    @Override
    public long weigh(R reply) {
        return HEAP_BYTES_PER_WIRE_BYTE
                * Integer.toUnsignedLong(reply.size(new ObjectSerializationCache(), call.version()));
    }

    @Override
    public void complete(R reply, long endOffset) {
        follower.answer(() -> next.accept(reply));
    }

    @Override
    public void fail(Errors error, String message) {
        follower.answer(() -> refuse(error, message));
    }

    private void refuse(Errors error, String message) {
        try {
            if (!disconnected) {
                call.refuse(error, message);
            }
        } catch (MalformedRequestException e) {
            disconnected = true;
        }
    }

    @Override
    public @Nullable Origin origin() {
        if (call.api().has(Trait.UNAUDITED)) {
            return null;
        }
        Caller caller = call.caller();
        return new Origin(
                AclRules.nameOf(caller.principal()),
                caller.address().getHostAddress(),
                call.api().key());
    }
}
