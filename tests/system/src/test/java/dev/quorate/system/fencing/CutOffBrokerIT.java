package dev.quorate.system.fencing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Hosts;
import dev.quorate.harness.Hosts.Verdict;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Logs;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults of the network. Each case is a program in fresh namespaces, where every node has a host of its own. */
@Tag("long")
class CutOffBrokerIT {
    enum Case {
        A_HOST_THAT_VANISHES_OR_LOSES_ALL_VOTERS_IS_FENCED,
        A_BROKER_THAT_ONLY_THE_LEADER_HAS_LOST_IS_NOT_FENCED,
        A_FIREWALL_FROM_THE_START_CAUSES_NO_FENCING,
        A_FIREWALL_THAT_IS_PUT_UP_LATER_CAUSES_NO_FENCING
    }

    @ParameterizedTest
    @EnumSource
    void holds(Case fault) {
        assumeTrue(Hosts.areAvailable(), "This test needs " + Hosts.NEEDS);

        Result run = Processes.run(Hosts.commandFor(Run.class, fault.name()));

        assertThat(run.exitCode()).as("%s", run).isZero();
    }

    /**
     * Packets are dropped for one broker and rejected for another. Two more stay healthy, for controllers draw no
     * conclusion from the silence of most of the brokers.
     */
    record Run(Cluster cluster, Fencings fencings, ClusterNode first, ClusterNode second) {
        public static void main(String[] arguments) {
            Instant start = Instant.now();
            Case fault = Case.valueOf(arguments[0]);
            try (Cluster cluster =
                    Hosts.spread(Fencings.quorum().brokers(4, Kind.QUORATE)).build()) {
                if (fault == Case.A_FIREWALL_FROM_THE_START_CAUSES_NO_FENCING) {
                    putUpFirewalls(cluster);
                }
                cluster.format().start().awaitReady();
                new Run(cluster, new Fencings(cluster), cluster.node(101), cluster.node(102)).play(fault);
            } finally {
                System.err.println(Logs.tailsSince(start));
            }
        }

        private void play(Case fault) {
            if (fault != Case.A_FIREWALL_FROM_THE_START_CAUSES_NO_FENCING) {
                cluster.brokers().forEach(fencings::awaitWatched);
            }
            switch (fault) {
                case A_HOST_THAT_VANISHES_OR_LOSES_ALL_VOTERS_IS_FENCED -> vanish();
                case A_BROKER_THAT_ONLY_THE_LEADER_HAS_LOST_IS_NOT_FENCED -> cutOffTheLeader();
                case A_FIREWALL_FROM_THE_START_CAUSES_NO_FENCING -> fallSilent();
                case A_FIREWALL_THAT_IS_PUT_UP_LATER_CAUSES_NO_FENCING -> {
                    putUpFirewalls(cluster);
                    assertNoFencing();
                    assertNoFencing();
                    fallSilent();
                }
            }
        }

        private void vanish() {
            Hosts.vanish(first);
            fencings.await(first.id(), Fencings.UNREACHABLE);
            Hosts.heal(first);
            fencings.watch.awaitActive(first.id());
            assertThat(fencings.of(second.id())).isEmpty();

            cluster.controllers().forEach(controller -> Hosts.separate(controller, second, Verdict.DROP));
            fencings.await(second.id(), Fencings.UNREACHABLE);
        }

        private void cutOffTheLeader() {
            ClusterNode leader = cluster.awaitLeader();
            Hosts.separate(leader, first, Verdict.DROP);
            Hosts.separate(leader, second, Verdict.REJECT);
            assertNoFencing();
            assertNoFencing();
        }

        /** Behind a firewall, only its own connections speak for a broker. These take them away for a while. */
        private void fallSilent() {
            first.pause();
            second.pause();
            assertNoFencing();
            cluster.awaitLeader().kill();
            cluster.awaitLeader();
            assertNoFencing();
        }

        private void assertNoFencing() {
            Fencings.assertStays(() -> assertThat(List.of(first, second))
                    .allSatisfy(broker -> assertThat(fencings.of(broker.id())).isEmpty()));
        }

        private static void putUpFirewalls(Cluster cluster) {
            Hosts.shieldListener(cluster.node(101), cluster.controllers(), Verdict.DROP);
            Hosts.shieldListener(cluster.node(102), cluster.controllers(), Verdict.REJECT);
        }
    }
}
