package dev.quorate.raft;

import java.util.Collection;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.statistics.Statistics;

/** The {@link SafetyChecker} judges safety throughout each run. A failure's sample is the seed that replays it. */
class RandomFaultsTest {
    @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void nothingCommittedIsLostAndTheQuorumRecovers(@ForAll @LongRange long seed) {
        RandomFaults run = new RandomFaults(seed).run();
        Collection<TestNode> nodes = run.quorum.nodes();
        reached("failovers", run.quorum.checker.elections() > 2);
        reached("truncations", nodes.stream().anyMatch(node -> node.log.truncations > 0));
        reached("snapshots", nodes.stream().anyMatch(node -> node.snapshotsInstalled > 0));
        reached("reads", run.reads > 0);
        reached("disk faults", run.diskFaults > 0);
        reached("voter changes", run.voterChanges > 0);
    }

    @Tag("long")
    @Property(tries = 20_000, seed = "2", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void alsoOverManyMoreSeeds(@ForAll @LongRange long seed) {
        nothingCommittedIsLostAndTheQuorumRecovers(seed);
    }

    private static void reached(String what, boolean reached) {
        Statistics.label(what)
                .collect(reached)
                .coverage(checker -> checker.check(true).percentage(percent -> percent > 20));
    }
}
