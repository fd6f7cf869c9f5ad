package dev.quorate.node.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.foundation.loop.SteppedClock;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.junit.jupiter.api.Test;

class FairWorkerTest {
    private final ManualTime loop = new ManualTime();
    private final SteppedClock clock = new SteppedClock();
    private final FairWorker worker = new FairWorker(loop, clock);
    private final List<String> done = new ArrayList<>();

    @Test
    void theNodesOwnTaskAndAnotherClientsWaitForOneOfAFlood() {
        for (int i = 0; i < 100; i++) {
            ask("flood");
        }
        ask("alice");
        loop.execute(() -> done.add("own"));
        loop.settle();

        assertThat(done).hasSize(102).startsWith("flood", "own", "alice");
    }

    @Test
    void workForAClientThatHasLeftIsDropped() {
        TestCall<?, ?> gone = ask("gone");
        ask("alice");
        gone.leave();
        loop.settle();

        assertThat(done).containsExactly("alice");
        assertThat(gone.isDisconnected()).isTrue();
    }

    @Test
    void aLargeRequestForAHandlerOnTheRaftLoopIsRefusedByTheWorker() {
        var router = new Router(Authorization.NONE, worker);
        router.serve(Apis.DESCRIBE_CLUSTER, Access.ANYONE, call -> done.add("handled"));
        var request = new DescribeClusterRequestData();
        request.unknownTaggedFields().add(new RawTaggedField(1, new byte[100_000]));
        var call = new TestCall<>(Apis.DESCRIBE_CLUSTER, request);

        dispatch(router, call);
        assertThat(call.received()).isNull();
        loop.settle();

        assertThat(call.received().errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(done).isEmpty();
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // An API's key decides its types.
    private static void dispatch(Router router, Call<?, ?> call) {
        ((Router.Route) router.route(call.api().key())).dispatch(call);
    }

    private TestCall<?, ?> ask(String user) {
        var call = new TestCall<>(Apis.DESCRIBE_ACLS, new DescribeAclsRequestData()).from(user);
        worker.execute(call, () -> {
            done.add(user);
            clock.spendMs(10);
        });
        return call;
    }
}
