package dev.quorate.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftStore.RepairCause;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RepairMarkerTest {
    private static final String RELEASED_REASON = "its directory is blank, and the quorum has history";

    @ParameterizedTest
    @EnumSource(RepairCause.class)
    void theCauseIsKeptWhateverTheReasonSays(RepairCause cause) {
        var marker = new RepairMarker(cause, "any words", null);
        assertThat(RepairMarker.parse(marker.format())).isEqualTo(marker);
    }

    @Test
    void theFirstReleasesMarkersKeepTheirMeaningWithoutACode() {
        assertThat(RepairMarker.parse((RELEASED_REASON + "\n").getBytes(UTF_8)))
                .isEqualTo(new RepairMarker(RepairCause.BLANK_DIRECTORY, RELEASED_REASON, null));
        assertThat(RepairMarker.parse("a batch is damaged\n".getBytes(UTF_8)))
                .isEqualTo(new RepairMarker(RepairCause.DATA_LOSS, "a batch is damaged", null));
    }
}
