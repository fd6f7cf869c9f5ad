package dev.quorate.node.replica.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.CallExecutor;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class RaftServiceTest {
    private final List<RaftInput> inputs = new ArrayList<>();

    @Test
    void aVoterWhoseAddressesCouldOverflowARecordNeverReachesRaft() {
        assertThat(addVoter(300).errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(inputs).isEmpty();

        addVoter(1);
        assertThat(inputs).hasSize(1);
    }

    @SuppressWarnings("unchecked") // The route is that of the call's API.
    private AddRaftVoterResponseData addVoter(int listeners) {
        var request = new AddRaftVoterRequestData().setClusterId("ours").setVoterId(4);
        for (int i = 0; i < listeners; i++) {
            request.listeners()
                    .add(new AddRaftVoterRequestData.Listener().setName("L" + i).setHost("h".repeat(30_000)));
        }
        var router = new Router(Authorization.NONE, CallExecutor.HERE);
        new RaftService(null, "ours", null, inputs::add, null, null, null, null).mount(router);
        var call = new TestCall<>(Apis.ADD_RAFT_VOTER, request);
        ((Router.Route<AddRaftVoterRequestData, AddRaftVoterResponseData>) router.route(Apis.ADD_RAFT_VOTER.key()))
                .dispatch(call);
        return call.received();
    }
}
