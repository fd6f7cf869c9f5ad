package dev.quorate.node.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.loop.SteppedClock;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.junit.jupiter.api.Test;

class PacerTest implements Loop {
    private final SteppedClock clock = new SteppedClock();
    private final Queue<Runnable> passes = new ArrayDeque<>();
    private final List<String> served = new ArrayList<>();
    private long looks;
    private final Pacer pacer = new Pacer(this, clock, () -> looks);

    @Test
    void aRequestWithinTheBudgetIsServedAsItIsRead() {
        send("alice");

        assertThat(served).containsExactly("alice");
        assertThat(passes).isEmpty();
    }

    @Test
    void aPassEndsWithItsBudgetAndTheNextServesOtherClientsFirst() {
        for (int i = 0; i < 1000; i++) {
            send("flood");
        }
        send("alice");
        assertThat(served).hasSize(5);

        passes.remove().run();
        assertThat(served).hasSize(10).contains("alice");

        while (!passes.isEmpty()) {
            assertThat(passes).hasSize(1);
            passes.remove().run();
        }
        assertThat(served).hasSize(1001);
    }

    @Test
    void shortPassesDoNotAddUpToALongOne() {
        for (int i = 0; i < 100; i++) {
            looks++;
            send("alice");
            send("bob");
        }

        assertThat(served).hasSize(200);
        assertThat(passes).isEmpty();
    }

    @Test
    void aLookAtTheSocketsLetsNobodyOvertakeThoseWhoWait() {
        for (int i = 0; i < 5; i++) {
            send("flood");
        }
        send("alice");
        looks++;
        send("flood");
        assertThat(served).hasSize(5);

        passes.remove().run();
        assertThat(served).endsWith("alice", "flood");
    }

    @Test
    void aRequestWhoseSenderHasLeftIsNotServed() {
        for (int i = 0; i < 5; i++) {
            send("flood");
        }
        TestCall<?, ?> call = send("gone");
        call.leave();
        passes.remove().run();

        assertThat(served).doesNotContain("gone");
        assertThat(call.isDisconnected()).isTrue();
    }

    private TestCall<?, ?> send(String user) {
        var call = new TestCall<>(Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData()).from(user);
        pacer.admit(call, () -> {
            served.add(user);
            clock.spendMs(1);
        });
        return call;
    }

    @Override
    public void execute(Runnable task) {
        throw new AssertionError("A task would run before the loop has looked at its sockets");
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        passes.add(task);
        return () -> passes.remove(task);
    }
}
