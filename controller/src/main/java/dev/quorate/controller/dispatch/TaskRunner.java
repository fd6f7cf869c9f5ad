package dev.quorate.controller.dispatch;

import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the subjects' unasked work while this node is the active controller. For the state loop only. */
final class TaskRunner implements Replica.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    private record Periodic(long periodMs, ControllerTask task) {}

    private final Replica replica;
    private final Loop stateLoop;
    private final Consumer<String> stopNode;
    private final List<ControllerTask> activation = new ArrayList<>();
    private final List<Runnable> resets = new ArrayList<>();
    private final List<Periodic> periodics = new ArrayList<>();
    private final List<Repetition> running = new ArrayList<>();

    TaskRunner(Replica replica, Loop stateLoop, Consumer<String> stopNode) {
        this.replica = replica;
        this.stateLoop = stateLoop;
        this.stopNode = stopNode;
    }

    void onActivation(ControllerTask task) {
        activation.add(task);
    }

    void onDeactivation(Runnable reset) {
        resets.add(reset);
    }

    void every(long periodMs, ControllerTask task) {
        periodics.add(new Periodic(periodMs, task));
    }

    /** Any thread may call. */
    void once(ControllerTask task) {
        replica.propose(new SingleRun(task, message -> LOG.warn("Unasked work failed: {}", message)));
    }

    @Override
    public List<Proposal<?>> onActive(int epoch) {
        for (Periodic each : periodics) {
            var repetition = new Repetition(each);
            running.add(repetition);
            repetition.rest();
        }
        List<Proposal<?>> first = new ArrayList<>();
        for (ControllerTask task : activation) {
            first.add(new SingleRun(task, message -> stopNode.accept("This controller cannot take over. " + message)));
        }
        return first;
    }

    @Override
    public void onStandby() {
        running.forEach(Repetition::stop);
        running.clear();
        resets.forEach(Runnable::run);
    }

    private record SingleRun(ControllerTask task, Consumer<String> whenFailed) implements Proposal<Boolean> {
        @Override
        public Decision<Boolean> decide(Head head) {
            return task.run(head);
        }

        @Override
        public boolean isRead() {
            return false;
        }

        @Override
        public void complete(Boolean reply, long endOffset) {}

        @Override
        public void fail(Errors error, String message) {
            if (error != Errors.NOT_CONTROLLER) {
                whenFailed.accept(message);
            }
        }
    }

    /** One periodic task, for one epoch. */
    private final class Repetition implements Proposal<Boolean> {
        private final Periodic periodic;
        private final String description;
        private Loop.@Nullable Timer timer;
        private boolean stopped;

        Repetition(Periodic periodic) {
            this.periodic = periodic;
            description =
                    "the work of " + periodic.task().getClass().getNestHost().getSimpleName() + " that recurs every "
                            + periodic.periodMs() + " ms";
        }

        void rest() {
            if (!stopped) {
                timer = stateLoop.schedule(periodic.periodMs(), () -> replica.propose(this));
            }
        }

        void stop() {
            stopped = true;
            if (timer != null) {
                timer.cancel();
            }
        }

        @Override
        public Decision<Boolean> decide(Head head) {
            stateLoop.turns().describe(description);
            return restingIfIdle(
                    stopped ? Decision.answer(true) : periodic.task().run(head));
        }

        /** A run whose last step writes nothing is never completed, so the next one must be planned here. */
        private Decision<Boolean> restingIfIdle(Decision<Boolean> step) {
            Decision.Rest<Boolean> rest = step.rest();
            if (rest == null) {
                if (step.records().isEmpty()) {
                    rest();
                }
                return step;
            }
            return Decision.unfinished(step.records(), new Decision.Rest<>() {
                @Override
                public Decision<Boolean> decide(Head head) {
                    return restingIfIdle(rest.decide(head));
                }

                @Override
                public void abandon() {
                    rest.abandon();
                }
            });
        }

        @Override
        public boolean isRead() {
            return false;
        }

        @Override
        public void complete(Boolean reply, long endOffset) {
            replica.propose(this);
        }

        @Override
        public void fail(Errors error, String message) {
            if (error != Errors.NOT_CONTROLLER) {
                LOG.warn("Periodic work failed and will be tried again: {}", message);
                rest();
            }
        }
    }
}
