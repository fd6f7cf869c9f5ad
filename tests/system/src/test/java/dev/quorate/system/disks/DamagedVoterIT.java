package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Two voters hold some acknowledged writes, and one of the two is damaged. It then meets only the third, which lags.
 * An election between those two would lose the writes.
 */
class DamagedVoterIT {
    @Test
    void aFlippedBitAndThenAWipedDiskLoseNothing() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            survives(cluster, Harm.FLIPPED_BIT_MID_LOG);
            survives(cluster, Harm.WIPED_AND_FORMATTED);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(
            names = {
                "FLIPPED_BIT_IN_THE_LAST_EPOCH",
                "LOG_CUT_AT_A_BATCH",
                "LOG_AND_MARK_EMPTIED",
                "ELECTION_STATE_DELETED"
            })
    void aStaticQuorumLosesNothing(Harm harm) throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            survives(cluster, harm);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"FLIPPED_BIT_MID_LOG", "WIPED_AND_FORMATTED"})
    void aDynamicQuorumLosesNothing(Harm harm) throws IOException {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).dynamic().start()) {
            survives(cluster, harm);
        }
    }

    private static void survives(Cluster cluster, Harm harm) throws IOException {
        List<ClusterNode> followers = Checks.followers(cluster);
        ClusterNode damaged = followers.get(0);
        ClusterNode lagging = followers.get(1);
        lagging.kill();
        WriteLoad writes = Checks.write(cluster);
        cluster.killAll();

        harm.befall(cluster, damaged);
        if (harm != Harm.WIPED_AND_FORMATTED) {
            assertThat(Checks.verify(damaged).out()).contains(": damaged", "does not lead");
        }
        int earlierLog = damaged.log().length();
        Checks.assertNoneLeads(damaged.start(), lagging.start());
        Await.that("the damaged node says so")
                .until(() -> damaged.log().substring(earlierLog).contains("will not vote or lead"));

        cluster.start().awaitReady();
        writes.assertNothingLost();
        Checks.awaitSound(damaged);
    }
}
