package dev.quorate.controller.feature;

import dev.quorate.controller.config.ElrRules;
import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.Voters;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.errors.InvalidUpdateVersionException;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData.FeatureUpdateKey;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData.UpdatableFeatureResult;

/**
 * Decides UpdateFeatures, all of it or none. It checks a change of {@code kraft.version} like any other, but the quorum
 * makes that change itself.
 */
public final class UpdateFeatures implements Command<UpdateFeaturesRequestData, UpdateFeaturesResponseData> {
    private static final byte UPGRADE = 1;
    private static final byte SAFE_DOWNGRADE = 2;
    private static final byte UNSAFE_DOWNGRADE = 3;

    private final FeatureSupport support;
    private final int minInsyncReplicas;

    public UpdateFeatures(NodeSettings settings, Voters voters) {
        this.support = new FeatureSupport(settings.nodeId(), voters);
        this.minInsyncReplicas = settings.controller().minInsyncReplicas();
    }

    /** Whether the quorum has work to do once the decision has committed. */
    public static boolean raisesKraftVersion(Request<UpdateFeaturesRequestData> request) {
        FeatureUpdateKey update = updates(request).get(Feature.KRAFT.featureName());
        return update != null && update.maxVersionLevel() == 1 && direction(update) == UPGRADE;
    }

    @Override
    public Decision<UpdateFeaturesResponseData> decide(Head head, Request<UpdateFeaturesRequestData> request) {
        Map<String, FeatureUpdateKey> updates = updates(request);
        var records = new ArrayList<MetadataRecord>();
        var response = new UpdateFeaturesResponseData().setErrorMessage(null);
        MetadataVersion release = head.image().metadataVersion();
        // The metadata version goes first, since the others may depend on it.
        FeatureUpdateKey ofRelease = updates.remove(MetadataVersion.FEATURE_NAME);
        if (ofRelease != null) {
            check(head, ofRelease, release);
            release = requireLossless(
                    release,
                    MetadataVersion.ofLevel(ofRelease.maxVersionLevel()).orElseThrow());
            records.add(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, release.level()));
        }
        for (FeatureUpdateKey update : updates.values()) {
            Feature feature = check(head, update, release);
            if (feature == Feature.ELIGIBLE_LEADER_REPLICAS && update.maxVersionLevel() > 0) {
                records.addAll(ElrRules.preparation(head.image(), minInsyncReplicas));
            }
            if (feature != Feature.KRAFT) {
                records.add(new FeatureLevelRecord(update.feature(), update.maxVersionLevel()));
            }
        }
        if (request.version() <= 1) {
            var results = new ArrayList<UpdatableFeatureResult>();
            for (FeatureUpdateKey update : request.data().featureUpdates()) {
                results.add(new UpdatableFeatureResult()
                        .setFeature(update.feature())
                        .setErrorMessage(null));
            }
            KeyedLists.fill(response.results(), results);
        }
        return request.data().validateOnly() ? Decision.answer(response) : Decision.of(records, response);
    }

    private Feature check(Head head, FeatureUpdateKey update, MetadataVersion release) {
        String name = update.feature();
        short level = update.maxVersionLevel();
        Feature feature =
                Feature.named(name).orElseThrow(() -> new InvalidUpdateVersionException(Feature.unknown(name)));
        Optional<String> objection = feature.objectionTo(level, release);
        if (objection.isPresent()) {
            throw new InvalidUpdateVersionException(objection.get());
        }
        int current = feature == Feature.KRAFT
                ? head.kraftVersion()
                : head.image().features().level(name);
        byte direction = direction(update);
        if (direction < UPGRADE || direction > UNSAFE_DOWNGRADE) {
            throw new InvalidUpdateVersionException(
                    "There is no upgrade type " + direction + ". Ask for an upgrade or a downgrade.");
        }
        if (feature == Feature.KRAFT && level < current) {
            throw new InvalidUpdateVersionException(name + " cannot go down: a dynamic quorum stays dynamic.");
        }
        if (direction == UPGRADE ? level < current : level > current) {
            throw new InvalidUpdateVersionException(name + " is at " + current + ", so " + level + " is "
                    + (level < current ? "a downgrade" : "an upgrade") + ". Ask for that instead.");
        }
        support.require(head.image(), name, level);
        return feature;
    }

    private static MetadataVersion requireLossless(MetadataVersion current, MetadataVersion target) {
        if (current.losesMetadataGoingDownTo(target)) {
            MetadataVersion lowest = target;
            while (current.losesMetadataGoingDownTo(lowest)) {
                lowest = MetadataVersion.ofLevel(lowest.level() + 1).orElseThrow();
            }
            throw new InvalidUpdateVersionException("metadata.version cannot go from " + current + " down to " + target
                    + ", which cannot hold all that the log may contain. The lowest that can is " + lowest + ".");
        }
        return target;
    }

    /** Version 0 has a flag where later ones have the type. */
    private static byte direction(FeatureUpdateKey update) {
        return update.allowDowngrade() ? SAFE_DOWNGRADE : update.upgradeType();
    }

    /** Of several updates to one feature, the last counts. */
    private static Map<String, FeatureUpdateKey> updates(Request<UpdateFeaturesRequestData> request) {
        var updates = new TreeMap<String, FeatureUpdateKey>();
        for (FeatureUpdateKey update : request.data().featureUpdates()) {
            updates.put(update.feature(), update);
        }
        return updates;
    }
}
