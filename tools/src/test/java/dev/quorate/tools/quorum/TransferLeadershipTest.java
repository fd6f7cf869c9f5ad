package dev.quorate.tools.quorum;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class TransferLeadershipTest {
    private static final int OLD_LEADER = 1;

    @Test
    void aTimeOutIsASuccessIfTheSuccessorLeads() {
        assertThatCode(() -> judge(Errors.REQUEST_TIMED_OUT, 2, "--to=2")).doesNotThrowAnyException();
        assertThatCode(() -> judge(Errors.REQUEST_TIMED_OUT, 3)).doesNotThrowAnyException();
    }

    @Test
    void anyOtherLeaderIsAFailure() {
        assertThatThrownBy(() -> judge(Errors.REQUEST_TIMED_OUT, OLD_LEADER)).hasMessageContaining("REQUEST_TIMED_OUT");
        assertThatThrownBy(() -> judge(Errors.NONE, 3, "--to=2")).hasMessageContaining("3 won the election");
    }

    private static void judge(Errors reply, int leader, String... arguments) {
        CommandLine.populateCommand(new TransferLeadershipCommand(), arguments)
                .judge(new AddRaftVoterResponseData().setErrorCode(reply.code()), OLD_LEADER, leader);
    }
}
