package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BootstrapServersTest {
    private static final Endpoint SERVICE = new Endpoint(TestNode.LISTENER, "service", 9000);

    private final Quorum quorum = Quorum.dynamic(1, 2, 3);

    BootstrapServersTest() {
        quorum.ledBy(1).write("a");
        quorum.bootstrapServers = List.of(SERVICE);
    }

    private void publish(String... addresses) {
        quorum.network.sharedNames.put(SERVICE, List.of(addresses));
    }

    /** Starts a node that finds nobody but node 5, and returns the addresses that it goes on asking. */
    private Set<String> askedByANewcomer() {
        quorum.kill(1, 2, 3).add(5, Participation.CONTROLLER);
        quorum.add(101, Participation.OBSERVER);
        quorum.runFor(seconds(5));
        List<String> asked = new ArrayList<>();
        quorum.network.drop = (from, outbound) ->
                from == 101 && !asked.add(outbound.endpoint().address());
        quorum.runFor(seconds(5));
        return new TreeSet<>(asked);
    }

    @ParameterizedTest
    @EnumSource(Participation.class)
    void theLeaderIsFoundBehindAnAddressThatKnowsNone(Participation participation) {
        publish("10.0.0.5");
        quorum.add(5, Participation.CONTROLLER);
        quorum.network.cut(5, 2);
        publish("10.0.0.5", "10.0.0.9", "10.0.0.2");
        TestNode newcomer = quorum.add(6, participation);
        quorum.runUntil(() -> newcomer.values().contains("a"));
        assertThat(quorum.node(5).values()).isEmpty();
    }

    @Test
    void aNameIsLookedUpAgainUntilItShowsALeader() {
        publish();
        TestNode newcomer = quorum.add(6, Participation.CONTROLLER);
        quorum.runFor(seconds(3));
        publish("10.0.0.6");
        assertThat(quorum.runFor(seconds(3)).node(6).values()).isEmpty();
        publish("10.0.0.6", "10.0.0.3");
        assertThat(quorum.runUntil(() -> newcomer.values().contains("a"))).isLessThan(seconds(3));
    }

    @Test
    void aFoundingWaitsForTheNameAndThenForEachOfItsAddresses() {
        var fresh = Quorum.dynamic(1);
        fresh.bootstrapServers = List.of(SERVICE);
        fresh.network.sharedNames.put(SERVICE, List.of());
        fresh.start(1).add(2, Participation.CONTROLLER);
        assertThat(fresh.runFor(seconds(5)).node(1).store.awaited)
                .singleElement()
                .asString()
                .startsWith("service:9000");

        fresh.network.sharedNames.put(SERVICE, List.of("10.0.0.2", "10.0.0.1", "10.0.0.3"));
        assertThat(fresh.runFor(seconds(5)).node(1).store.awaited).containsExactly("10.0.0.3:9000 refuses connections");
        assertThat(fresh.checker.elections()).isZero();

        fresh.add(3, Participation.CONTROLLER);
        assertThat(fresh.write("a").settle().node(3).values()).containsExactly("a");
    }

    @Test
    void anAddressThatStaysSilentStaysInTheList() {
        publish("10.0.0.5", "10.0.0.2", "fd00::3");
        assertThat(askedByANewcomer()).containsExactly("10.0.0.2:9000", "10.0.0.5:9000", "[fd00::3]:9000");
    }

    @Test
    void oneAddressOfEachFamilyIsOneNode() {
        publish("10.0.0.5", "fd00::9");
        assertThat(askedByANewcomer()).containsExactly("service:9000");
    }

    @Test
    void aSecondFamilyOnWhichNobodyListensIsLeftOut() {
        publish("10.0.0.5", "10.0.0.2", "fd00::8", "fd00::9");
        assertThat(askedByANewcomer()).containsExactly("10.0.0.2:9000", "10.0.0.5:9000");
    }
}
