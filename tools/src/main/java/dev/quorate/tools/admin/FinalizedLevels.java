package dev.quorate.tools.admin;

import org.apache.kafka.common.message.ApiVersionsResponseData;

/** The feature levels that a node reports as finalized. */
public record FinalizedLevels(ApiVersionsResponseData versions) {
    /** 0 for a feature that is off. */
    public short of(String feature) {
        var finalized = versions.finalizedFeatures().find(feature);
        return finalized == null ? 0 : finalized.maxVersionLevel();
    }
}
