package dev.quorate.broker.lifecycle;

import dev.quorate.image.Brokers;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.BrokerSettings;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a broker from registration through heartbeats to controlled shutdown, with one request in flight. It lives on
 * the Raft loop, so that loading a snapshot never delays a heartbeat.
 */
public final class Lifecycle implements Replica.Listener {
    public static final long NO_EPOCH = -1;

    static final long RETRY_MS = 200;
    /** Short enough that a dead connection is replaced within one session. */
    static final long REQUEST_TIMEOUT_MS = 4_000;
    /** How long a stopping broker waits for a controller that does not answer: the whole cluster may be stopping. */
    static final long SHUTDOWN_SILENCE_MS = 3_000;

    private static final long SHUTDOWN_POLL_MS = 20;
    private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

    private enum Phase {
        RUNNING,
        LEAVING,
        ENDED
    }

    private final Loop loop;
    private final LeaderChannel channel;
    private final BrokerSettings settings;
    private final Registration registration;
    private final long previousEpoch;
    private final Consumer<String> fail;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Long> ended = new CompletableFuture<>();

    private volatile Committed latest = Committed.NOTHING;
    private volatile long epoch = NO_EPOCH;
    /** Whether the controller is waiting to hear how far this broker has read. Written on the state loop. */
    private volatile boolean offsetIsAwaited = true;

    private Phase phase = Phase.RUNNING;
    private Loop.Timer registrationLimit = () -> {};
    private boolean inFlight;
    private boolean stepAgain;
    private Loop.Timer nextStep = () -> {};
    private Loop.Timer silence = () -> {};
    private String obstacle = "no active controller has answered. Check that the controllers run, and that"
            + " controller.quorum.voters or controller.quorum.bootstrap.servers names them";

    /**
     * @param previousEpoch the epoch that this broker last ended in order, or {@link #NO_EPOCH}
     * @param fail stops the node with one line
     */
    public Lifecycle(
            Loop raftLoop,
            LeaderChannel channel,
            BrokerSettings settings,
            Registration registration,
            long previousEpoch,
            Consumer<String> fail) {
        this.loop = raftLoop;
        this.channel = channel;
        this.settings = settings;
        this.registration = registration;
        this.previousEpoch = previousEpoch;
        this.fail = fail;
    }

    /** Registration follows the first committed image, which shows whether the cluster has real brokers. */
    public void start() {
        loop.execute(this::limitRegistration);
    }

    /** The current broker epoch, or {@link #NO_EPOCH}. */
    public long epoch() {
        return epoch;
    }

    /** Completes when the cache first shows this broker as unfenced. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    /** Hands over leaderships, and completes with the epoch that has ended, or {@link #NO_EPOCH}. */
    public CompletableFuture<Long> stop() {
        loop.execute(this::leave);
        return ended;
    }

    @Override
    public void onUnloaded(Committed remains) {
        latest = remains;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Images share what has not changed.
    public void onCommitted(Committed committed, boolean skippedHistory) {
        Brokers brokers = committed.image().brokers();
        boolean brokersChanged = brokers != latest.image().brokers();
        latest = committed;
        if (brokersChanged) {
            RegisterBrokerRecord own = brokers.get(registration.brokerId());
            boolean isUnfenced = registration.isLiveIn(brokers);
            offsetIsAwaited = !isUnfenced || anyIsStopping(brokers);
            if (own != null && isUnfenced && ready.complete(null)) {
                LOG.info("Broker {} is live at epoch {}.", registration.brokerId(), own.brokerEpoch());
            }
        }
        if (brokersChanged || offsetIsAwaited) {
            loop.execute(this::review);
        }
    }

    /** A controlled shutdown ends only when every other broker has reported that it has seen the new leaders. */
    private static boolean anyIsStopping(Brokers brokers) {
        for (RegisterBrokerRecord broker : brokers.all()) {
            if (broker.inControlledShutdown() && !broker.fenced()) {
                return true;
            }
        }
        return false;
    }

    private void review() {
        RegisterBrokerRecord real =
                MetadataOnly.findRealBroker(latest.image().brokers().all());
        if (real != null && phase == Phase.RUNNING) {
            makeWayFor(real);
        } else if (offsetIsAwaited) {
            step();
        }
    }

    private void step() {
        if (phase == Phase.ENDED) {
            return;
        }
        if (inFlight) {
            stepAgain = true;
            return;
        }
        nextStep.cancel();
        inFlight = true;
        if (epoch == NO_EPOCH) {
            register();
        } else {
            heartbeat();
        }
    }

    private void stepAfter(long delayMs) {
        inFlight = false;
        nextStep = loop.schedule(stepAgain ? 0 : delayMs, this::step);
        stepAgain = false;
    }

    private void limitRegistration() {
        registrationLimit = loop.schedule(
                settings.registrationTimeoutMs(),
                () -> abort("Broker " + registration.brokerId() + " could not register within "
                        + settings.registrationTimeoutMs() + " ms (initial.broker.registration.timeout.ms): "
                        + obstacle + "."));
    }

    private void register() {
        var request = new LeaderRequest<>(
                Apis.BROKER_REGISTRATION,
                version -> registration.request(previousEpoch),
                BrokerRegistrationResponseData::errorCode,
                REQUEST_TIMEOUT_MS);
        send(request, this::onRegistration);
    }

    private <R extends ApiMessage> void send(LeaderRequest<?, R> request, Consumer<R> onAnswer) {
        channel.send(TrafficClass.LIFECYCLE, request, outcome -> {
            if (outcome instanceof Outcome.Answered<R> answered) {
                onAnswer.accept(answered.response());
            } else if (outcome instanceof Outcome.Failed<R> failed) {
                retry(failed.detail() + ". Check the controllers");
            }
        });
    }

    private void onRegistration(BrokerRegistrationResponseData response) {
        Errors error = Errors.forCode(response.errorCode());
        if (error == Errors.NONE) {
            epoch = response.brokerEpoch();
            registrationLimit.cancel();
            stepAfter(0);
        } else if (Registration.isFinal(error)) {
            abort("Broker " + registration.brokerId() + " cannot register: " + registration.explain(error) + ".");
        } else {
            retry(registration.explain(error));
        }
    }

    private void retry(String reason) {
        if (!reason.equals(obstacle) && phase != Phase.ENDED) {
            LOG.warn("Broker {} is not being heard, and keeps trying: {}.", registration.brokerId(), reason);
        }
        obstacle = reason;
        stepAgain = false;
        stepAfter(RETRY_MS);
    }

    private void heartbeat() {
        var request = new LeaderRequest<>(
                Apis.BROKER_HEARTBEAT,
                version -> new BrokerHeartbeatRequestData()
                        .setBrokerId(registration.brokerId())
                        .setBrokerEpoch(epoch)
                        .setCurrentMetadataOffset(latest.endOffset() - 1)
                        .setWantShutDown(phase == Phase.LEAVING),
                BrokerHeartbeatResponseData::errorCode,
                REQUEST_TIMEOUT_MS);
        send(request, this::onHeartbeat);
    }

    private void onHeartbeat(BrokerHeartbeatResponseData response) {
        Errors error = Errors.forCode(response.errorCode());
        if (phase == Phase.ENDED) {
            return;
        }
        if (error == Errors.STALE_BROKER_EPOCH || error == Errors.BROKER_ID_NOT_REGISTERED) {
            onRegistrationLost();
        } else if (error != Errors.NONE) {
            retry(registration.explain(error));
        } else if (phase == Phase.RUNNING) {
            obstacle = "";
            stepAfter(settings.heartbeatIntervalMs());
        } else if (response.shouldShutDown()) {
            end();
        } else {
            limitSilence();
            stepAfter(SHUTDOWN_POLL_MS);
        }
    }

    private void onRegistrationLost() {
        RegisterBrokerRecord current = latest.image().brokers().get(registration.brokerId());
        if (phase == Phase.LEAVING) {
            end();
        } else if (registration.isIn(current) || latest.endOffset() <= epoch) {
            retry("the controller no longer knows its registration");
        } else if (current == null) {
            abort("Broker " + registration.brokerId() + " was unregistered. Start it again to register it anew.");
        } else {
            // Another run took the id while this one was silent. Whichever holds a live session keeps it.
            epoch = NO_EPOCH;
            limitRegistration();
            stepAfter(0);
        }
    }

    private void leave() {
        if (phase != Phase.RUNNING) {
            return;
        }
        if (epoch == NO_EPOCH || !settings.controlledShutdown()) {
            end();
            return;
        }
        phase = Phase.LEAVING;
        limitSilence();
        loop.schedule(settings.requestTimeoutMs(), this::giveUpHandOver);
        step();
    }

    private void limitSilence() {
        silence.cancel();
        silence = loop.schedule(SHUTDOWN_SILENCE_MS, this::giveUpHandOver);
    }

    private void giveUpHandOver() {
        if (phase == Phase.LEAVING) {
            LOG.warn("Stopping without the controller's consent; leaderships move when this broker's session ends.");
            end();
        }
    }

    private void makeWayFor(RegisterBrokerRecord real) {
        var unregistration = new SelfUnregistration(registration.brokerId(), real.brokerId());
        if (epoch == NO_EPOCH && !inFlight) {
            abort(unregistration.beforeRegistering());
            return;
        }
        phase = Phase.ENDED;
        epoch = NO_EPOCH;
        unregistration.unregister(channel, message -> {
            fail.accept(message);
            end();
        });
    }

    private void abort(String message) {
        if (phase != Phase.ENDED) {
            epoch = NO_EPOCH;
            fail.accept(message);
            end();
        }
    }

    private void end() {
        phase = Phase.ENDED;
        ended.complete(epoch);
    }
}
