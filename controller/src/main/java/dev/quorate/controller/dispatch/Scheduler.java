package dev.quorate.controller.dispatch;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.FairQueue;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the order in which requests reach the state loop, which takes them first come, first served. Brokers'
 * requests go straight there. Clients' wait here, in fair queues, so that the state loop never holds more of them than
 * one heavy request, one that goes in steps, and a few light ones. That is all that an ISR change or a fencing can find in its way.
 *
 * <p>Any thread may call. Under the lock, work is only ever handed to a loop.
 */
final class Scheduler {
    /** Enough to keep the state loop busy, and to be through with in a few milliseconds. */
    static final int MAX_LIGHT_UNDECIDED = 32;

    /** Heavy requests wait while this much of theirs is unanswered, since a broker's write commits only after it. */
    static final long MAX_HEAVY_UNANSWERED_BYTES = 1 << 20;

    /** A larger request is parsed, and answered, by the worker. */
    static final int LARGE_REQUEST_BYTES = 16 * 1024;

    /** After a decision this long, the reply is likely to be long too, and others are likely to be waiting. */
    static final long LONG_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final int BYTES_PER_RECORD = 64;

    private final Consumer<Proposal<?>> propose;
    private final Consumer<Proposal<?>> proposeSmall;
    private final Loop stateLoop;
    private final Loop worker;
    private final Clock clock;
    private final FairQueue<Light> light = new FairQueue<>();
    private final Lane inOneTurn = new Lane();
    private final Lane inSteps = new Lane();
    private int lightUndecided;
    private int quickUnanswered;

    private long heavyUnansweredBytes;
    private long giveWayUntilNanos;
    private boolean timerSet;

    /**
     * @param propose as {@link Replica#propose}
     * @param proposeSmall as {@link Replica#proposeSmall}
     * @param worker does what needs no state: parsing and encoding
     */
    Scheduler(
            Consumer<Proposal<?>> propose,
            Consumer<Proposal<?>> proposeSmall,
            Loop stateLoop,
            Loop worker,
            Clock clock) {
        this.propose = propose;
        this.proposeSmall = proposeSmall;
        this.stateLoop = stateLoop;
        this.worker = worker;
        this.clock = clock;
    }

    /** For a broker's request. If it is small, the calling thread may decide it. */
    void submitUrgent(CallProposal<?, ?> proposal, boolean small) {
        proposal.follow(new Quick(proposal));
        synchronized (this) {
            quickUnanswered++;
        }
        if (small) {
            proposeSmall.accept(proposal);
        } else {
            propose.accept(proposal);
        }
    }

    /** For a client's request that is known to be cheap. The calling thread decides it, if nothing else is waiting. */
    void submitLight(CallProposal<?, ?> proposal) {
        var job = new Light(proposal);
        proposal.follow(job);
        synchronized (this) {
            quickUnanswered++;
            if (lightUndecided >= MAX_LIGHT_UNDECIDED) {
                job.ticket = light.add(proposal.call().share(), job);
                return;
            }
            lightUndecided++;
        }
        proposeSmall.accept(proposal);
    }

    /** @param magnitude keeps requests of one API apart in the queue if their costs are far apart */
    synchronized void submitHeavy(CallProposal<?, ?> proposal, int magnitude) {

        Call<?, ?> call = proposal.call();
        List<Object> share =
                call.caller().share(magnitude << Short.SIZE | call.api().key());
        proposal.follow(new Heavy(proposal, call.api().has(Trait.TAKES_STEPS) ? inSteps : inOneTurn, share));
        startHeavy();
    }

    private void startLight() {
        while (lightUndecided < MAX_LIGHT_UNDECIDED) {
            FairQueue<Light>.Ticket next = light.poll();
            if (next == null) {
                return;
            }
            if (next.item().proposal.call().endIfCallerLeft()) {
                next.finish(0);
                quickAnswered();
            } else {
                lightUndecided++;
                propose.accept(next.item().proposal);
            }
        }
    }

    private void quickAnswered() {
        if (--quickUnanswered == 0) {
            startHeavy();
        }
    }

    private void startHeavy() {
        start(inOneTurn);
        start(inSteps);
    }

    private void start(Lane lane) {
        while (!lane.queue.isEmpty()
                && !lane.busy
                && heavyUnansweredBytes < MAX_HEAVY_UNANSWERED_BYTES
                && !givesWay()) {
            FairQueue<Heavy>.Ticket next = Objects.requireNonNull(lane.queue.poll());
            if (next.item().proposal.call().endIfCallerLeft()) {
                next.finish(0);
            } else {
                next.item().start();
            }
        }
    }

    /**
     * A write needs the state loop twice, to be decided and to be answered. So that it waits out one long turn and not
     * two, the next one lets it finish. It waits no longer than the last took, which leaves heavy requests half the time.
     */
    private boolean givesWay() {
        long leftNanos = quickUnanswered == 0 ? 0 : giveWayUntilNanos - clock.monotonicNanos();
        if (leftNanos > 0 && !timerSet) {
            timerSet = true;
            stateLoop.schedule(TimeUnit.NANOSECONDS.toMillis(leftNanos) + 1, this::onTimer);
        }
        return leftNanos > 0;
    }

    private synchronized void onTimer() {
        timerSet = false;
        startHeavy();
    }

    /** A broker's request, or a light one. */
    private class Quick implements CallProposal.Follower {
        final CallProposal<?, ?> proposal;

        Quick(CallProposal<?, ?> proposal) {
            this.proposal = proposal;
        }

        @Override
        public void onDeciding() {
            stateLoop.turns().describe(proposal.call());
        }

        @Override
        public void answer(Runnable send) {
            send.run();
            synchronized (Scheduler.this) {
                quickAnswered();
            }
        }
    }

    private final class Light extends Quick {
        /** Null if it never had to wait. */
        private FairQueue<Light>.@Nullable Ticket ticket;

        private long startNanos;
        private boolean decided;

        Light(CallProposal<?, ?> proposal) {
            super(proposal);
        }

        @Override
        public void onDeciding() {
            super.onDeciding();
            if (ticket != null) {
                startNanos = clock.monotonicNanos();
            }
        }

        @Override
        public void onDecided(int records, boolean isLastStep) {
            if (!decided) {
                decided = true;
                synchronized (Scheduler.this) {
                    if (ticket != null) {
                        ticket.finish(startNanos == 0 ? 0 : clock.monotonicNanos() - startNanos);
                    }
                    lightUndecided--;
                    startLight();
                }
            }
        }

        @Override
        public void answer(Runnable send) {
            onDecided(0, true);
            super.answer(send);
        }
    }

    /** Heavy requests, of which one at a time is being parsed or decided. */
    private static final class Lane {
        final FairQueue<Heavy> queue = new FairQueue<>();
        boolean busy;
    }

    private final class Heavy implements CallProposal.Follower {
        private final CallProposal<?, ?> proposal;
        private final Lane lane;
        private final FairQueue<Heavy>.Ticket ticket;
        private long earlierNanos;
        private long startNanos;
        private long bytes;
        private boolean decided;
        private boolean hasLeftLane;
        private boolean longAnswer;

        Heavy(CallProposal<?, ?> proposal, Lane lane, List<Object> share) {
            this.proposal = proposal;
            this.lane = lane;
            ticket = lane.queue.add(share, this);
        }

        void start() {
            lane.busy = true;
            longAnswer = proposal.call().sizeBytes() > LARGE_REQUEST_BYTES;
            if (longAnswer) {
                worker.execute(this::parse);
            } else {
                propose.accept(proposal);
            }
        }

        private void parse() {
            long beforeNanos = clock.monotonicNanos();
            boolean acceptable = proposal.parseOrRefuse();
            earlierNanos = clock.monotonicNanos() - beforeNanos;
            if (acceptable) {
                propose.accept(proposal);
            } else {
                leaveLane(0);
            }
        }

        @Override
        public void onDeciding() {
            stateLoop.turns().describe(proposal.call());
            startNanos = clock.monotonicNanos();
        }

        @Override
        public void onDecided(int records, boolean isLastStep) {
            long nanos = clock.monotonicNanos() - startNanos;
            longAnswer |= nanos >= LONG_TURN_NANOS;
            if (!isLastStep) {
                earlierNanos += nanos;
                if (lane != inSteps) {
                    // A large deletion must not keep the lane, and there are only so many topics to delete.
                    leaveLane(0);
                }
                return;
            }
            decided = true;
            bytes = proposal.call().sizeBytes() + (long) records * BYTES_PER_RECORD;
            addUnanswered(bytes);
            // The turn goes on, to replay and encode the records, so only the loop's next task can tell its length.
            stateLoop.execute(() -> leaveLane(clock.monotonicNanos() - startNanos));
        }

        private void leaveLane(long turnNanos) {
            synchronized (Scheduler.this) {
                if (hasLeftLane) {
                    return;
                }
                hasLeftLane = true;
                ticket.finish(earlierNanos + turnNanos);
                if (turnNanos >= LONG_TURN_NANOS) {
                    giveWayUntilNanos = clock.monotonicNanos() + turnNanos;
                }
                lane.busy = false;
                startHeavy();
            }
        }

        /** The commit that releases an answer may be running on the Raft loop. */
        @Override
        public void answer(Runnable send) {
            Runnable finish = () -> {
                send.run();
                if (decided) {
                    addUnanswered(-bytes);
                } else {
                    leaveLane(0);
                }
            };
            if (longAnswer) {
                worker.execute(finish);
            } else {
                finish.run();
            }
        }

        private void addUnanswered(long change) {
            synchronized (Scheduler.this) {
                heavyUnansweredBytes += change;
                startHeavy();
            }
        }
    }
}
