package dev.quorate.controller.broker;

import dev.quorate.image.Brokers;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.errors.InvalidRegistrationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/** What a broker that asks to register says of itself, and whether such a broker fits the cluster. */
record RegisteringBroker(
        int id,
        UUID incarnationId,
        List<Endpoint> endpoints,
        List<FeatureRange> features,
        @Nullable String rack,
        List<UUID> logDirs) {
    static RegisteringBroker of(BrokerRegistrationRequestData data, MetadataVersion version) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (var listener : data.listeners()) {
            endpoints.add(new Endpoint(listener.name(), listener.host(), listener.port(), listener.securityProtocol()));
        }
        List<FeatureRange> features = new ArrayList<>();
        for (var feature : data.features()) {
            features.add(
                    new FeatureRange(feature.name(), feature.minSupportedVersion(), feature.maxSupportedVersion()));
        }
        return new RegisteringBroker(
                data.brokerId(),
                Uuids.fromKafka(data.incarnationId()),
                List.copyOf(endpoints),
                List.copyOf(features),
                data.rack(),
                version.hasDirectories() ? DirectoryReport.fromWire(data.logDirs()) : List.of());
    }

    void check(Head head) {
        MetadataImage image = head.image();
        if (id < 0) {
            throw new InvalidRegistrationException("Its id is negative. Set node.id to 0 or more.");
        }
        if (image.metadataVersion().hasDirectories()) {
            checkDirectories(image.brokers());
        }
        checkEndpoints();
        checkFeatures(head);
        checkKind(image.brokers());
    }

    RegisterBrokerRecord fencedAt(long epoch) {
        return new RegisterBrokerRecord(
                id, epoch, incarnationId, endpoints, features, rack, true, false, false, logDirs, null);
    }

    /** The same process registers again after a lost reply, or to add its directories after an upgrade. */
    RegisterBrokerRecord amending(RegisterBrokerRecord previous) {
        return new RegisterBrokerRecord(
                id,
                previous.brokerEpoch(),
                incarnationId,
                endpoints,
                features,
                rack,
                previous.fenced(),
                previous.inControlledShutdown(),
                false,
                logDirs,
                null);
    }

    private void checkDirectories(Brokers brokers) {
        if (logDirs.isEmpty()) {
            throw new InvalidRegistrationException("It names no log directory. Check its log.dirs.");
        }
        Set<UUID> own = new HashSet<>();
        for (UUID directory : logDirs) {
            if (Directories.isReserved(directory) || !own.add(directory)) {
                throw new InvalidRegistrationException("Its directory id " + Uuids.text(directory)
                        + " is reserved or repeated. Remove directory.id from that meta.properties.");
            }
        }
        for (RegisterBrokerRecord other : brokers.all()) {
            if (other.brokerId() != id && !Collections.disjoint(own, other.logDirs())) {
                throw new InvalidRegistrationException("One of its log directories belongs to broker "
                        + other.brokerId() + ". Format its own directories, or unregister that broker.");
            }
        }
    }

    /** Kafka's nodes cannot replay a registration with such a listener. */
    private void checkEndpoints() {
        for (Endpoint endpoint : endpoints) {
            if (endpoint.listener().isEmpty() || SecurityProtocol.forId(endpoint.securityProtocol()) == null) {
                throw new InvalidRegistrationException("Its listener on port " + endpoint.port()
                        + " has no name or an unknown security protocol. Check its listeners.");
            }
        }
    }

    private void checkFeatures(Head head) {
        Map<String, Short> levels = new TreeMap<>(head.image().features().levels());
        levels.put(Feature.KRAFT.featureName(), (short) head.kraftVersion());
        for (FeatureRange range : features) {
            short level = levels.getOrDefault(range.name(), (short) 0);
            if (!range.contains(level)) {
                throw unsupported(levels.containsKey(range.name()) ? range.name() : "a feature it requires", level);
            }
        }
        if (!lists(MetadataVersion.FEATURE_NAME)) {
            throw new InvalidRegistrationException("It does not say which metadata.version it supports. Upgrade it.");
        }
        levels.forEach((name, level) -> {
            if (level != 0 && !lists(name)) {
                throw unsupported(name, level);
            }
        });
    }

    /** A partition on both kinds of broker would count replicas that hold nothing. */
    private void checkKind(Brokers brokers) {
        boolean metadataOnly = lists(MetadataOnly.MARK.name());
        for (RegisterBrokerRecord other : brokers.all()) {
            if (MetadataOnly.marks(other) != metadataOnly) {
                throw new InvalidRegistrationException(
                        metadataOnly
                                ? "It is a Quorate broker, which stores no messages, and broker " + other.brokerId()
                                        + " is a Kafka broker. Run it with process.roles=observer."
                                : "It is a Kafka broker, and broker " + other.brokerId() + " is a Quorate broker,"
                                        + " which stores no messages. Unregister the Quorate brokers and run them"
                                        + " with process.roles=observer.");
            }
        }
    }

    private boolean lists(String feature) {
        for (FeatureRange range : features) {
            if (range.name().equals(feature)) {
                return true;
            }
        }
        return false;
    }

    private static UnsupportedVersionException unsupported(String feature, short level) {
        return new UnsupportedVersionException("The cluster has " + feature + " at level " + level
                + ", which the broker does not support. Run a release that does.");
    }
}
