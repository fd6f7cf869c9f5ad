package dev.quorate.image;

import java.util.Optional;

/** The levels of the {@code metadata.version} feature, oldest first, and what each one turns on. */
public enum MetadataVersion {
    V3_3_IV3(7, "3.3-IV3"),
    V3_4_IV0(8, "3.4-IV0"),
    V3_5_IV0(9, "3.5-IV0"),
    V3_5_IV1(10, "3.5-IV1"),
    V3_5_IV2(11, "3.5-IV2"),
    V3_6_IV0(12, "3.6-IV0"),
    V3_6_IV1(13, "3.6-IV1"),
    V3_6_IV2(14, "3.6-IV2"),
    V3_7_IV0(15, "3.7-IV0"),
    V3_7_IV1(16, "3.7-IV1"),
    V3_7_IV2(17, "3.7-IV2"),
    V3_7_IV3(18, "3.7-IV3"),
    V3_7_IV4(19, "3.7-IV4"),
    V3_8_IV0(20, "3.8-IV0"),
    V3_9_IV0(21, "3.9-IV0"),
    V4_0_IV0(22, "4.0-IV0"),
    V4_0_IV1(23, "4.0-IV1"),
    V4_0_IV2(24, "4.0-IV2"),
    V4_0_IV3(25, "4.0-IV3"),
    V4_1_IV0(26, "4.1-IV0"),
    V4_1_IV1(27, "4.1-IV1"),
    V4_2_IV0(28, "4.2-IV0"),
    V4_2_IV1(29, "4.2-IV1"),
    V4_3_IV0(30, "4.3-IV0"),
    V4_4_IV0(31, "4.4-IV0"),
    V4_4_IV1(32, "4.4-IV1"),
    V4_4_IV2(33, "4.4-IV2");

    public static final String FEATURE_NAME = "metadata.version";
    public static final MetadataVersion OLDEST = V3_3_IV3;
    public static final MetadataVersion LATEST = V4_4_IV2;

    private static final MetadataVersion[] ALL = values();

    private final short level;
    private final String releaseName;

    MetadataVersion(int level, String releaseName) {
        this.level = (short) level;
        this.releaseName = releaseName;
    }

    public static Optional<MetadataVersion> ofLevel(int level) {
        return level < OLDEST.level || level > LATEST.level ? Optional.empty() : Optional.of(ALL[level - OLDEST.level]);
    }

    /** Finds {@code 3.7-IV2} exactly, and for {@code 3.7} or {@code 3.7.1} the last level of that release. */
    public static Optional<MetadataVersion> ofRelease(String name) {
        int secondDot = name.indexOf('.', name.indexOf('.') + 1);
        String release = secondDot < 0 ? name : name.substring(0, secondDot);
        for (int i = ALL.length - 1; i >= 0; i--) {
            if (ALL[i].releaseName.equals(release) || ALL[i].releaseName.startsWith(release + "-")) {
                return Optional.of(ALL[i]);
            }
        }
        return Optional.empty();
    }

    public short level() {
        return level;
    }

    /** Such as {@code 3.7-IV2}. */
    public String releaseName() {
        return releaseName;
    }

    public boolean isAtLeast(MetadataVersion other) {
        return level >= other.level;
    }

    /** Whether this level added something to the log that the level before it cannot hold. */
    public boolean changedMetadata() {
        return switch (this) {
            case V3_3_IV3,
                    V3_4_IV0,
                    V3_5_IV2,
                    V3_6_IV1,
                    V3_6_IV2,
                    V3_7_IV0,
                    V3_7_IV2,
                    V4_0_IV1,
                    V4_3_IV0,
                    V4_4_IV1,
                    V4_4_IV2 -> true;
            default -> false;
        };
    }

    /** Whether going down to {@code target} would pass a level that changed metadata. */
    public boolean losesMetadataGoingDownTo(MetadataVersion target) {
        for (MetadataVersion version : ALL) {
            if (version.level > target.level && version.level <= level && version.changedMetadata()) {
                return true;
            }
        }
        return false;
    }

    public boolean hasZkMigration() {
        return isAtLeast(V3_4_IV0);
    }

    public boolean hasScram() {
        return isAtLeast(V3_5_IV2);
    }

    public boolean keepsLeaderEpochOnIsrShrink() {
        return isAtLeast(V3_6_IV0);
    }

    public boolean hasTransactions() {
        return isAtLeast(V3_6_IV1);
    }

    public boolean hasDelegationTokens() {
        return isAtLeast(V3_6_IV2);
    }

    public boolean hasControllerRegistration() {
        return isAtLeast(V3_7_IV0);
    }

    public boolean hasDirectories() {
        return isAtLeast(V3_7_IV2);
    }

    public boolean hasEligibleLeaderReplicas() {
        return isAtLeast(V4_0_IV1);
    }

    public boolean hasCordonedDirectories() {
        return isAtLeast(V4_3_IV0);
    }

    public boolean hasCidrAcls() {
        return isAtLeast(V4_4_IV1);
    }

    public boolean hasControllerUnregistration() {
        return isAtLeast(V4_4_IV2);
    }

    @Override
    public String toString() {
        return releaseName;
    }
}
