package dev.quorate.image;

import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The finalized feature levels. {@code kraft.version} is not among them: Raft keeps it. */
public final class Features {
    static final Features EMPTY = new Features(NameMap.empty(), MetadataVersion.OLDEST);

    private static final String KRAFT_VERSION = "kraft.version";

    private final NameMap<Short> levels;
    private final MetadataVersion metadataVersion;

    private Features(NameMap<Short> levels, MetadataVersion metadataVersion) {
        this.levels = levels;
        this.metadataVersion = metadataVersion;
    }

    /** False until the bootstrap records have been replayed. */
    public boolean hasMetadataVersion() {
        return levels.containsKey(MetadataVersion.FEATURE_NAME);
    }

    /** The finalized level or, before there is one, the oldest. */
    public MetadataVersion metadataVersion() {
        return metadataVersion;
    }

    /** 0 for a feature that is off. */
    public short level(String name) {
        Short level = levels.get(name);
        return level == null ? 0 : level;
    }

    /** Every feature that is on, {@code metadata.version} included, sorted by name. */
    public Map<String, Short> levels() {
        return levels;
    }

    Features with(FeatureLevelRecord record) {
        if (record.name().equals(KRAFT_VERSION)) {
            return this;
        }
        short level = record.featureLevel();
        MetadataVersion version = record.name().equals(MetadataVersion.FEATURE_NAME) ? known(level) : metadataVersion;
        return new Features(levels.with(record.name(), level == 0 ? null : level), version);
    }

    private static MetadataVersion known(short level) {
        Optional<MetadataVersion> version = MetadataVersion.ofLevel(level);
        if (version.isPresent()) {
            return version.get();
        }
        throw new BadRecordException("The log sets metadata.version to level " + level
                + (level > MetadataVersion.LATEST.level()
                        ? ", which comes from a newer Kafka than this release knows (" + MetadataVersion.LATEST
                                + ", level " + MetadataVersion.LATEST.level()
                                + "). Run a release that supports that level."
                        : ", which is older than " + MetadataVersion.OLDEST
                                + ". Raise it with Kafka 3.9's kafka-features tool first."));
    }

    /** {@code metadata.version} comes first: readers need it to make sense of the rest. */
    void forEachRecord(Consumer<? super MetadataRecord> sink) {
        if (hasMetadataVersion()) {
            sink.accept(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, metadataVersion.level()));
        }
        levels.forEach((name, level) -> {
            if (!name.equals(MetadataVersion.FEATURE_NAME)) {
                sink.accept(new FeatureLevelRecord(name, level));
            }
        });
    }

    void changesTo(Features newer, Consumer<Change<FeatureLevelRecord>> sink) {
        if (this != newer) {
            levels.changesTo(newer.levels, FeatureLevelRecord::new, sink);
        }
    }
}
