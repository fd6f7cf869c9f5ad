package dev.quorate.controller.feature;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.UnregisterControllerRecord;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.ControllerIdNotRegisteredException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UnregisterControllerResponseData;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Keeps the record of where each controller listens and which features it supports. Voting is another matter. */
public final class ControllerRegistrations {
    private final int nodeId;

    public ControllerRegistrations(int nodeId) {
        this.nodeId = nodeId;
    }

    public Decision<ControllerRegistrationResponseData> register(
            Head head, Request<ControllerRegistrationRequestData> request) {
        if (!head.image().metadataVersion().hasControllerRegistration()) {
            throw needs(MetadataVersion.V3_7_IV0, "Registering");
        }
        ControllerRegistrationRequestData data = request.data();
        var endpoints = new LinkedHashMap<String, Endpoint>();
        for (var listener : data.listeners()) {
            if (SecurityProtocol.forId(listener.securityProtocol()) == null) {
                throw new InvalidRequestException(
                        "There is no security protocol " + listener.securityProtocol() + ". Use one from 0 to 3.");
            }
            endpoints.put(
                    listener.name(),
                    new Endpoint(listener.name(), listener.host(), listener.port(), listener.securityProtocol()));
        }
        var features = new LinkedHashMap<String, FeatureRange>();
        for (var feature : data.features()) {
            features.put(
                    feature.name(),
                    new FeatureRange(feature.name(), feature.minSupportedVersion(), feature.maxSupportedVersion()));
        }
        var registration = new RegisterControllerRecord(
                data.controllerId(),
                Uuids.fromKafka(data.incarnationId()),
                /* zkMigrationReady= */ false,
                List.copyOf(endpoints.values()),
                List.copyOf(features.values()));
        return Decision.of(List.of(registration), new ControllerRegistrationResponseData().setErrorMessage(null));
    }

    public Decision<UnregisterControllerResponseData> unregister(
            Head head, Request<UnregisterControllerRequestData> request) {
        int id = request.data().controllerId();
        if (id == nodeId) {
            throw new InvalidRequestException(
                    "Controller " + id + " is the active one. Transfer leadership and stop it, then unregister it.");
        }
        if (!head.image().metadataVersion().hasControllerUnregistration()) {
            throw needs(MetadataVersion.V4_4_IV2, "Unregistering");
        }
        if (head.image().controllers().get(id) == null) {
            throw new ControllerIdNotRegisteredException("No controller " + id + " is registered. Check the id.");
        }
        return Decision.of(
                List.of(new UnregisterControllerRecord(id)),
                new UnregisterControllerResponseData().setErrorMessage(null));
    }

    private static ApiException needs(MetadataVersion version, String action) {
        return new UnsupportedVersionException(
                action + " a controller needs metadata.version " + version + " or later. Upgrade that first.");
    }
}
