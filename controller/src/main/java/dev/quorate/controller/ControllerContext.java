package dev.quorate.controller;

import dev.quorate.controller.decision.Policies;
import dev.quorate.controller.decision.Voters;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Meters;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * What the subjects are built from.
 *
 * @param random for the state loop only
 * @param bootstrapRecords what formatting left for the first leader to append; empty if it left none
 */
public record ControllerContext(
        NodeSettings settings,
        String clusterId,
        RandomGenerator random,
        Clock clock,
        List<MetadataRecord> bootstrapRecords,
        Voters voters,
        Policies policies,
        Meters meters) {}
