package dev.quorate.controller.liveness;

import dev.quorate.controller.broker.EarlyFencing;
import dev.quorate.controller.decision.Operations;
import dev.quorate.image.Brokers;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.jspecify.annotations.Nullable;

/**
 * Watches every broker from this controller, and takes what it finds to the leader's {@link FailureDetector}. Standbys
 * watch too, both as witnesses and so that a new leader can act at once on a broker that died with the old one.
 */
public final class BrokerMonitor implements Replica.Listener {
    /** Nothing ticks unless a broker is lost. */
    private static final long TICK_MS = 10;

    private static final long REPORT_TIMEOUT_MS = 500;

    private final Node node;
    private final Loop loop;
    private final Clock clock;
    private final EarlyFencing fencing;
    private final Operations operations;
    private final Lookups lookups;
    private final Map<Integer, ListenerWatch> watches = new TreeMap<>();
    private final LossReports reports;
    private final FailureDetector detector = new FailureDetector();
    private boolean ticking;
    private boolean reporting;

    /** For the state loop. */
    private @Nullable Brokers lastSeen;

    private BrokerMonitor(Node node, EarlyFencing fencing, Operations operations) {
        this.node = node;
        this.loop = node.platform().raftLoop();
        this.clock = node.platform().clock();
        this.lookups = new Lookups(node.platform().network(), loop);
        this.reports = new LossReports(broker -> fencing.contactWith(broker.id(), broker.epoch()));
        this.fencing = fencing;
        this.operations = operations;
    }

    public static void mount(Node node, Router router, Operations operations, EarlyFencing fencing) {
        var monitor = new BrokerMonitor(node, fencing, operations);
        node.replica().addListener(monitor);
        node.quorum().whenFetched(fencing);
        router.serve(Apis.REPORT_LOST_BROKERS, monitor::onReport);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Images share what has not changed.
    public void onCommitted(Committed committed, boolean skippedHistory) {
        Brokers brokers = committed.image().brokers();
        if (brokers != lastSeen) {
            lastSeen = brokers;
            loop.execute(() -> follow(brokers));
        }
    }

    private void follow(Brokers brokers) {
        watches.values().removeIf(watch -> {
            RegisterBrokerRecord next = brokers.get(watch.broker().brokerId());
            boolean replaced =
                    next == null || next.brokerEpoch() != watch.broker().brokerEpoch();
            if (replaced) {
                watch.close();
            }
            return replaced;
        });
        for (RegisterBrokerRecord broker : brokers.all()) {
            ListenerWatch watch = watches.get(broker.brokerId());
            if (watch != null) {
                watch.update(broker);
            } else if (broker.brokerId() != node.settings().nodeId()) {
                // A broker in this very process lives, though it sends this node no fetch to show it.
                watches.put(
                        broker.brokerId(),
                        new ListenerWatch(broker, node.platform().network(), lookups, loop, clock, this::onLoss));
            }
        }
    }

    private void onLoss() {
        if (!ticking) {
            tick();
        }
    }

    private void tick() {
        long nowMs = clock.monotonicMs();
        List<LostBroker> lost = new ArrayList<>();
        for (ListenerWatch watch : watches.values()) {
            ListenerWatch.Loss loss = watch.loss();
            if (loss != null) {
                RegisterBrokerRecord broker = watch.broker();
                lost.add(new LostBroker(broker.brokerId(), broker.brokerEpoch(), (int) (nowMs - loss.sinceMs())));
            }
        }
        ticking = !lost.isEmpty();
        if (!ticking) {
            detector.reset();
            return;
        }
        loop.schedule(TICK_MS, this::tick);
        if (node.replica().isActive()) {
            dismiss(reports.weigh(node.settings().nodeId(), lost, nowMs));
            judge(nowMs);
        } else {
            detector.reset();
            if (!reporting) {
                report(lost);
            }
        }
    }

    private void report(List<LostBroker> lost) {
        var request = new ControllerRegistrationRequestData()
                .setControllerId(node.settings().nodeId());
        LostBroker.attach(lost, request);
        reporting = true;
        node.leaderChannel()
                .send(
                        TrafficClass.CONTROL,
                        new LeaderRequest<>(
                                Apis.REPORT_LOST_BROKERS,
                                version -> request,
                                ControllerRegistrationResponseData::errorCode,
                                REPORT_TIMEOUT_MS),
                        outcome -> {
                            reporting = false;
                            if (outcome instanceof Outcome.Answered<ControllerRegistrationResponseData> answered) {
                                dismiss(LostBroker.in(answered.response()));
                            }
                        });
    }

    private void onReport(Call<ControllerRegistrationRequestData, ControllerRegistrationResponseData> call) {
        var response = new ControllerRegistrationResponseData();
        int voter = call.data().controllerId();
        if (voters().contains(voter)) {
            LostBroker.attach(reports.weigh(voter, LostBroker.in(call.data()), clock.monotonicMs()), response);
        }
        call.reply(response);
    }

    private void dismiss(List<LostBroker> alive) {
        for (LostBroker broker : alive) {
            ListenerWatch watch = watches.get(broker.id());
            if (watch != null && watch.broker().brokerEpoch() == broker.epoch()) {
                watch.dismissLoss();
            }
        }
    }

    private void judge(long nowMs) {
        List<Integer> voters = voters();
        List<FailureDetector.Evidence> evidence = new ArrayList<>();
        for (ListenerWatch watch : watches.values()) {
            RegisterBrokerRecord broker = watch.broker();
            if (!broker.fenced()) {
                evidence.add(new FailureDetector.Evidence(
                        broker.brokerId(),
                        fencing.contactWith(broker.brokerId(), broker.brokerEpoch()),
                        watch.isArmed(),
                        watch.loss(),
                        reports.isLostByMajority(broker, voters, nowMs)));
            }
        }
        Map<Integer, FenceCause> verdicts = detector.judge(evidence, nowMs);
        List<EarlyFencing.Death> deaths = new ArrayList<>();
        for (FailureDetector.Evidence each : evidence) {
            FenceCause cause = verdicts.get(each.brokerId());
            if (cause != null) {
                long epoch = Objects.requireNonNull(watches.get(each.brokerId()))
                        .broker()
                        .brokerEpoch();
                deaths.add(new EarlyFencing.Death(
                        each.brokerId(), epoch, cause, each.contact().lastHeardMs()));
            }
        }
        if (!deaths.isEmpty()) {
            operations.once(head -> fencing.fence(head, deaths));
        }
    }

    private List<Integer> voters() {
        return node.quorum().status().membership().voters().ids();
    }
}
