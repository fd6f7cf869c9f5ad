package dev.quorate.node.role;

import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.Features;
import dev.quorate.node.protocol.leader.LeaderChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * What a role builds on.
 *
 * @param directoryId of the metadata directory
 * @param bootstrapRecords what formatting left for the first leader to append; empty if it left none
 * @param onFatal stops the node
 */
public record Node(
        NodeSettings settings,
        Platform platform,
        String clusterId,
        UUID directoryId,
        Replica replica,
        Quorum quorum,
        LeaderChannel leaderChannel,
        Authorization authorization,
        Meters meters,
        List<MetadataRecord> bootstrapRecords,
        Consumer<Throwable> onFatal) {

    /** Stops the node, with one line that names the cause and the remedy. */
    public void fail(String message) {
        onFatal.accept(new NodeFailure(message));
    }

    /** What ApiVersions says now. */
    public Features features() {
        List<Features.Supported> supported = new ArrayList<>();
        for (FeatureRange range : Feature.supportedRanges()) {
            supported.add(new Features.Supported(range.name(), range.min(), range.max()));
        }
        Committed committed = replica.committed();
        if (committed == null) {
            return new Features(supported, Map.of(), -1);
        }
        Map<String, Short> finalized =
                new TreeMap<>(committed.image().features().levels());
        finalized.put(Feature.KRAFT.featureName(), (short) committed.kraftVersion());
        return new Features(supported, finalized, committed.endOffset() - 1);
    }
}
