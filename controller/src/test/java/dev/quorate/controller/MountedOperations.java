package dev.quorate.controller;

import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.controller.decision.FastPath;
import dev.quorate.controller.decision.Operations;
import dev.quorate.controller.decision.Policies;
import dev.quorate.controller.decision.Voters;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Handler;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Meters;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/** Runs mounted decisions on the test's thread, and commits their records at once. */
public final class MountedOperations implements Operations, Clock {
    private record Route<Q, R>(FastPath<Q, R> fastPath, Command<Q, R> command) {}

    private record Periodic(long periodMs, ControllerTask task) {}

    private record PlainRequest<Q>(Q data, short version, Caller caller, Permissions permissions, AtomicBoolean hungUp)
            implements Request<Q> {
        @Override
        public boolean hasCallerLeft() {
            return hungUp.get();
        }
    }

    private static final Caller CALLER = new Caller(
            KafkaPrincipal.ANONYMOUS,
            InetAddress.getLoopbackAddress(),
            "CONTROLLER",
            SecurityProtocol.PLAINTEXT,
            "test");

    private final Map<Api<?, ?>, Route<?, ?>> routes = new HashMap<>();
    private final List<ControllerTask> activations = new ArrayList<>();
    private final List<Runnable> resets = new ArrayList<>();
    private final Map<Periodic, Long> dueMs = new LinkedHashMap<>();

    private MetadataImage image = MetadataImage.EMPTY;
    private final List<MetadataRecord> log = new ArrayList<>();
    private Permissions permissions = Permissions.ALL;
    private final Meters meters = new Meters();
    private AtomicBoolean connection = new AtomicBoolean();
    private long nowMs;
    private int largestStep;

    MountedOperations(
            String clusterId, Map<String, String> settings, BiConsumer<Operations, ControllerContext> subject) {
        String[] overrides = settings.entrySet().stream().map(Object::toString).toArray(String[]::new);
        var voters = new Voters() {
            @Override
            public Set<Integer> ids() {
                return Set.of(1);
            }

            @Override
            public void upgradeKraftVersion(boolean validateOnly, BiConsumer<Errors, @Nullable String> whenDone) {
                whenDone.accept(Errors.UNSUPPORTED_VERSION, null);
            }
        };
        var nodeSettings = TestSettings.controller(overrides);
        subject.accept(
                this,
                new ControllerContext(
                        nodeSettings,
                        clusterId,
                        new SplittableRandom(1),
                        this,
                        List.of(),
                        voters,
                        Policies.load(nodeSettings),
                        meters));
    }

    public MetadataImage image() {
        return image;
    }

    public List<MetadataRecord> log() {
        return log;
    }

    public long nextOffset() {
        return log.size();
    }

    public void append(List<? extends MetadataRecord> records) {
        image = image.apply(records);
        log.addAll(records);
    }

    public void grantOnly(Permissions granted) {
        permissions = granted;
    }

    public Meters meters() {
        return meters;
    }

    /** Calls come on a new connection from here on. Setting the result closes it. */
    public AtomicBoolean connectAnew() {
        connection = new AtomicBoolean();
        return connection;
    }

    /** As a new active controller does. */
    public void takeOver() {
        resets.forEach(Runnable::run);
        activations.forEach(task -> finish(task.run(head())));
    }

    /** Moves the clock while no task runs. */
    public void stall(long ms) {
        nowMs += ms;
    }

    public void runFor(long ms) {
        for (long endMs = nowMs + ms; nowMs < endMs; ) {
            nowMs += Math.min(50, endMs - nowMs);
            dueMs.replaceAll((periodic, due) -> due > nowMs ? due : runUntilIdle(periodic));
        }
    }

    public <Q extends ApiMessage, R extends ApiMessage> R call(Api<Q, R> api, Q data) {
        return call(api, data, api.maxVersion());
    }

    public <Q extends ApiMessage, R extends ApiMessage> R call(Api<Q, R> api, Q data, int version) {
        var request = new PlainRequest<>(data, (short) version, CALLER, permissions, connection);
        try {
            R routine = route(api).fastPath().answer(committed(), request);
            if (routine != null) {
                return routine;
            }
            return finish(route(api).command().decide(head(), request));
        } catch (ApiException e) {
            return api.refusal(request, Errors.forException(e), e.getMessage());
        }
    }

    /** Only the network thread's part of a call, as when the state loop is busy. */
    public <Q extends ApiMessage, R extends ApiMessage> @Nullable R fastPath(Api<Q, R> api, Q data) {
        return route(api)
                .fastPath()
                .answer(committed(), new PlainRequest<>(data, api.maxVersion(), CALLER, permissions, connection));
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void command(Api<Q, R> api, Command<Q, R> command) {
        command(api, (committed, request) -> null, command);
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void command(
            Api<Q, R> api, FastPath<Q, R> fastPath, Command<Q, R> command) {
        routes.put(api, new Route<>(fastPath, command));
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void query(Api<Q, R> api, Query<Q, R> query) {
        command(api, (head, request) -> Decision.answer(query.answer(head.image(), request)));
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void handler(Api<Q, R> api, Handler<Q, R> handler) {
        throw new UnsupportedOperationException("Only decisions run here");
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void submit(
            Call<Q, R> call, Command<Q, R> command, Consumer<R> next) {
        throw new UnsupportedOperationException("Only decisions run here");
    }

    @Override
    public void onActivation(ControllerTask task) {
        activations.add(task);
    }

    @Override
    public void onDeactivation(Runnable reset) {
        resets.add(reset);
    }

    @Override
    public void every(long periodMs, ControllerTask task) {
        dueMs.put(new Periodic(periodMs, task), periodMs);
    }

    @Override
    public void once(ControllerTask task) {
        finish(task.run(head()));
    }

    @Override
    public long monotonicNanos() {
        return nowMs * 1_000_000;
    }

    @Override
    public long wallMs() {
        return nowMs;
    }

    /** Takes only the first step of a call. */
    public <Q extends ApiMessage, R extends ApiMessage> Decision<R> begin(Api<Q, R> api, Q data) {
        Decision<R> first = route(api)
                .command()
                .decide(head(), new PlainRequest<>(data, api.maxVersion(), CALLER, permissions, connection));
        append(first.records());
        return first;
    }

    /** Takes only the first step of a task. */
    public Decision<Boolean> begin(ControllerTask task) {
        Decision<Boolean> first = task.run(head());
        append(first.records());
        return first;
    }

    /** Takes the step that follows this one. */
    public <R> Decision<R> resume(Decision<R> unfinished) {
        Decision<R> next = Objects.requireNonNull(unfinished.rest()).decide(head());
        append(next.records());
        return next;
    }

    /** The most records that one step of a call or a task has had. */
    public int largestStep() {
        return largestStep;
    }

    private <R> R finish(Decision<R> first) {
        append(first.records());
        for (Decision<R> step = first; ; step = resume(step)) {
            largestStep = Math.max(largestStep, step.records().size());
            if (step.rest() == null) {
                return step.reply();
            }
        }
    }

    private long runUntilIdle(Periodic periodic) {
        long before;
        do {
            before = nextOffset();
            finish(periodic.task().run(head()));
        } while (nextOffset() > before);
        return nowMs + periodic.periodMs();
    }

    @SuppressWarnings("unchecked") // Each route was stored under its own API.
    private <Q extends ApiMessage, R extends ApiMessage> Route<Q, R> route(Api<Q, R> api) {
        return (Route<Q, R>) routes.get(api);
    }

    private Head head() {
        return new Head(image, nextOffset(), 0, nowMs, nowMs);
    }

    private Committed committed() {
        return new Committed(image, nextOffset(), 1, nowMs, 0);
    }
}
