package dev.quorate.controller.feature;

import dev.quorate.controller.decision.Voters;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidUpdateVersionException;
import org.jspecify.annotations.Nullable;

/** Checks that every node that the log knows of can run at a feature level. */
final class FeatureSupport {
    private final int nodeId;
    private final Voters voters;

    FeatureSupport(int nodeId, Voters voters) {
        this.nodeId = nodeId;
        this.voters = voters;
    }

    void require(MetadataImage image, String feature, short level) {
        for (RegisterBrokerRecord broker : image.brokers().all()) {
            int id = broker.brokerId();
            if (!supports(broker.feature(feature), level)) {
                throw lacks(
                        "Broker " + id,
                        broker.feature(feature),
                        feature,
                        level,
                        "Upgrade it or, if it is gone for good, run: quorate cluster unregister --id " + id);
            }
        }
        if (!image.metadataVersion().hasControllerRegistration()) {
            return;
        }
        Set<Integer> voterIds = voters.ids();
        for (RegisterControllerRecord controller : image.controllers().all()) {
            int id = controller.controllerId();
            // This node's own registration may date from before its upgrade.
            if (id != nodeId && !supports(controller.feature(feature), level)) {
                throw lacks(
                        "Controller " + id,
                        controller.feature(feature),
                        feature,
                        level,
                        voterIds.contains(id)
                                ? "Upgrade it first."
                                : "It is not a voter. If it is gone for good, run: quorate cluster unregister-controller --id "
                                        + id);
            }
        }
        for (int id : new TreeSet<>(voterIds)) {
            if (id != nodeId && image.controllers().get(id) == null) {
                throw new InvalidUpdateVersionException("Controller " + id + " is a voter but has not registered, so"
                        + " what it supports is unknown. Start it, or remove it from the quorum.");
            }
        }
    }

    /** A node that does not list a feature can run only with it off. */
    private static boolean supports(@Nullable FeatureRange range, short level) {
        return range == null ? level == 0 : range.contains(level);
    }

    private static ApiException lacks(
            String node, @Nullable FeatureRange range, String feature, short level, String remedy) {
        String supported = range == null ? "only 0" : range.min() + " to " + range.max();
        return new InvalidUpdateVersionException(
                node + " cannot run " + feature + " " + level + ": it registered with " + supported + ". " + remedy);
    }
}
