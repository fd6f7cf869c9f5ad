package dev.quorate.tools.recover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.tools.recover.BrokerVerdict.Verdict;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.plan.ModelBroker;
import dev.quorate.tools.source.DirectorySource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyComparisonTest {
    private Site site;

    @BeforeEach
    void makeSite(@TempDir Path root) {
        site = new Site(root);
    }

    private Copy copyOf(int broker, int batches) {
        return ModelBroker.copyOf(broker, Site.stateOf(site.node(broker, batches)));
    }

    private List<BrokerVerdict> compare(Copy... copies) {
        try (var controllers = DirectorySource.open(site.directory(1))) {
            return new CopyComparison(controllers, Site.silent()).of(List.of(copies));
        }
    }

    @Test
    void lagIsNoDifferenceAndABrokerWithoutACopyIsNotCalledFine() {
        site.node(1, 4);
        assertThat(compare(copyOf(101, 4), copyOf(102, 2)))
                .extracting(BrokerVerdict::brokerId, BrokerVerdict::verdict)
                .containsExactly(tuple(101, Verdict.SAME), tuple(102, Verdict.SAME), tuple(103, Verdict.NOT_COMPARED));
    }

    @Test
    void anotherStateOrEpochAtTheSameOffsetIsNamed() {
        Committed state = Site.stateOf(site.node(1, 4));
        var spliced = new Committed(state.image().apply(new RemoveTopicRecord(Site.LATE)), state.endOffset(), 5, 0, 0);
        var ofAnotherEpoch = new Committed(state.image(), state.endOffset(), 6, 0, 0);
        var further = new Committed(state.image(), state.endOffset() + 1, 6, 0, 0);

        List<BrokerVerdict> verdicts = compare(
                ModelBroker.copyOf(101, spliced),
                ModelBroker.copyOf(102, ofAnotherEpoch),
                ModelBroker.copyOf(103, further));
        assertThat(verdicts).extracting(BrokerVerdict::verdict).containsOnly(Verdict.DIFFERENT);
        assertThat(verdicts.get(0).detail()).contains("1 topic [late]");
        assertThat(verdicts.get(1).detail()).contains("the epoch (6 for 5)");
    }

    @Test
    void aRegistrationThatDiffersIsNamed() {
        Committed state = Site.stateOf(site.node(1, 4));
        var fenced = new Committed(
                state.image().apply(BrokerRegistrationChangeRecord.fence(102, 1)), state.endOffset(), 5, 0, 0);

        assertThat(compare(ModelBroker.copyOf(101, fenced)).get(0).detail()).contains("1 broker registration");
    }

    @Test
    void afterARecoveryItTellsWhoIsAheadFromWhoHasNotJoinedYet() throws IOException {
        site.node(1, 3);
        Site.succeeds("storage", "recover", "-c", site.settings(1), "--accept-message-loss", "--yes");

        assertThat(compare(copyOf(101, 4), copyOf(102, 3), ModelBroker.copyOf(103, Site.stateOf(site.directory(1)))))
                .extracting(BrokerVerdict::verdict)
                .containsExactly(Verdict.HELD_BACK, Verdict.NOT_COMPARED, Verdict.SAME);
    }
}
