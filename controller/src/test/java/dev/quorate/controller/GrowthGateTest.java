package dev.quorate.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.RemoveDelegationTokenRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.HeapRule;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrowthGateTest {
    private static final HeapRule LARGE = new HeapRule(1024 * HeapRule.MIB);
    private static final HeapRule TINY = new HeapRule(16 * HeapRule.MIB);
    private static final DelegationTokenRecord TOKEN =
            new DelegationTokenRecord("id", "User:a", "User:a", List.of(), 1, 3, 2);

    private final MetadataImage image =
            MetadataImage.EMPTY.apply(List.of(controller(2, TINY), controller(3, LARGE), TOKEN));

    @Test
    void theVoterWithTheLeastHeapRefusesGrowth() {
        var another = new DelegationTokenRecord("other", "User:a", "User:a", List.of(), 1, 3, 2);

        assertThatThrownBy(() -> admit(1, List.of(1, 2, 3), Apis.CREATE_DELEGATION_TOKEN, another))
                .isInstanceOf(PolicyViolationException.class)
                .hasMessageContaining("node 2's heap of 16 MiB")
                .hasMessageContaining("-Xmx64m");
        // Not as an observer, and not once it has restarted with more. Voter 4 has registered no heap.
        admit(1, List.of(1, 3, 4), Apis.CREATE_DELEGATION_TOKEN, another);
        admit(2, List.of(1, 2, 3), Apis.CREATE_DELEGATION_TOKEN, another);
    }

    @Test
    void overTheLimitWhatAddsNothingPassesAndSoDoesANewNode() {
        List<Integer> voters = List.of(1, 2, 3);
        Endpoint far = new Endpoint("L", "h".repeat(1 << 20), 1, (short) 0);

        admit(
                1,
                voters,
                Apis.RENEW_DELEGATION_TOKEN,
                new DelegationTokenRecord("id", "User:a", "User:a", List.of(), 1, 3, 3));
        admit(1, voters, Apis.EXPIRE_DELEGATION_TOKEN, new RemoveDelegationTokenRecord("id"));
        admit(1, voters, Apis.CONTROLLER_REGISTRATION, controller(4, LARGE));
        assertThatThrownBy(() -> admit(
                        1,
                        voters,
                        Apis.CONTROLLER_REGISTRATION,
                        new RegisterControllerRecord(4, new UUID(4, 4), false, List.of(far), List.of())))
                .hasMessageContaining("Unregister");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 38_000_000, 4_000_000_000L})
    void theHeapThatTheRuleAsksForAdmitsTheMetadata(long bytes) {
        assertThat(new HeapRule(HeapRule.heapFor(bytes)).limitBytes()).isEqualTo(bytes);
    }

    private void admit(int self, List<Integer> voters, Api<?, ?> api, MetadataRecord record) {
        var router = new Router(Authorization.NONE);
        router.serve(api, call -> {});
        new GrowthGate(state -> HeapReport.of(state, self, LARGE, voters), router, Clock.SYSTEM)
                .admit(new Origin("User:a", "127.0.0.1", api.key()), image, image.apply(record));
    }

    private static RegisterControllerRecord controller(int id, HeapRule heap) {
        return new RegisterControllerRecord(
                id, new UUID(id, id), false, List.of(), List.of(HeapReport.announcement(heap)));
    }
}
