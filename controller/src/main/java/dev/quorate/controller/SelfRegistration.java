package dev.quorate.controller;

import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Replica;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers this controller with the active one, for as long as the log does not show this run of it. */
final class SelfRegistration implements Replica.Listener {
    private static final long TIMEOUT_MS = 30_000;
    private static final long PAUSE_MS = 1000;
    private static final Logger LOG = LoggerFactory.getLogger(SelfRegistration.class);

    private final Node node;
    private final List<Listener> listeners;
    private final UUID incarnation;
    private boolean waiting;

    SelfRegistration(Node node, List<Listener> listeners) {
        this.node = node;
        this.listeners = listeners;
        this.incarnation = Uuids.random(node.platform().random());
    }

    @Override
    public void onCommitted(Committed committed, boolean skippedHistory) {
        if (waiting || !committed.image().metadataVersion().hasControllerRegistration()) {
            return;
        }
        RegisterControllerRecord known =
                committed.image().controllers().get(node.settings().nodeId());
        if (known == null || !known.incarnationId().equals(incarnation)) {
            waiting = true;
            node.leaderChannel()
                    .send(
                            TrafficClass.CONTROL,
                            new LeaderRequest<>(
                                    Apis.CONTROLLER_REGISTRATION,
                                    version -> request(),
                                    ControllerRegistrationResponseData::errorCode,
                                    TIMEOUT_MS),
                            this::lookAgainLater);
        }
    }

    /** The pause lets a success reach our own image, and spaces out the attempts after a refusal. */
    private void lookAgainLater(Outcome<ControllerRegistrationResponseData> outcome) {
        if (outcome instanceof Outcome.Answered<ControllerRegistrationResponseData> answered
                && answered.response().errorCode() != 0) {
            LOG.warn(
                    "The active controller refused this controller's registration: {} {}",
                    Errors.forCode(answered.response().errorCode()),
                    answered.response().errorMessage());
        }
        node.platform().stateLoop().schedule(PAUSE_MS, () -> {
            waiting = false;
            Committed committed = node.replica().committed();
            if (committed != null) {
                onCommitted(committed, false);
            }
        });
    }

    private ControllerRegistrationRequestData request() {
        var request = new ControllerRegistrationRequestData()
                .setControllerId(node.settings().nodeId())
                .setIncarnationId(Uuids.toKafka(incarnation));
        for (Listener listener : listeners) {
            request.listeners()
                    .add(new ControllerRegistrationRequestData.Listener()
                            .setName(listener.name())
                            .setHost(listener.advertised().host())
                            .setPort(listener.advertised().port())
                            .setSecurityProtocol(listener.protocol().id));
        }
        List<FeatureRange> ranges = new ArrayList<>(Feature.supportedRanges());
        ranges.add(HeapReport.announcement(HeapRule.ofThisProcess()));
        for (FeatureRange range : ranges) {
            request.features()
                    .add(new ControllerRegistrationRequestData.Feature()
                            .setName(range.name())
                            .setMinSupportedVersion(range.min())
                            .setMaxSupportedVersion(range.max()));
        }
        return request;
    }
}
