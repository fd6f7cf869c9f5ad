package dev.quorate.node.replica.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.KnownVoters;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.SenderInfo.DiskState;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.message.FetchResponseData;
import org.junit.jupiter.api.Test;

class SenderInfoTagsTest {
    private static final UUID HISTORY = new UUID(1, 2);

    private final SenderInfoTags tags = new SenderInfoTags();

    private static ControllerInfo controller() {
        return new ControllerInfo(1, 99, 5, true, null, false, List.of(1, 2, 3), KnownVoters.NONE, List.of());
    }

    @Test
    void aReplyServesAgainOnlyWhileItsSenderSaysTheSame() {
        var said = new SenderInfo(HISTORY, DiskState.INTACT, controller());
        var reply = new FetchResponseData();
        tags.put(reply, said);

        assertThat(tags.isOn(reply, new SenderInfo(HISTORY, DiskState.INTACT, controller())))
                .isTrue();
        assertThat(tags.isOn(reply, said.tellingOfLoss())).isFalse();
        assertThat(tags.isOn(reply, new SenderInfo(HISTORY, DiskState.INTACT, null)))
                .isFalse();
        assertThat(tags.isOn(reply, new SenderInfo(null, DiskState.INTACT, controller())))
                .isFalse();
    }
}
