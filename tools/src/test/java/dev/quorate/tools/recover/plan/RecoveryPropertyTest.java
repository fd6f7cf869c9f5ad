package dev.quorate.tools.recover.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.Topic;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.recover.Site;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.recover.plan.ModelCluster.Message;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random histories, each with several disasters in a row, recovered from backups of any age and any subset of the
 * brokers' copies, fresh or old. A recovery refuses, or loses nothing that its plan did not name.
 */
class RecoveryPropertyTest {
    private static final int DISASTERS = 4;

    /** What the seeds must reach between them, or the property would hold of nothing. */
    private enum Seen {
        REFUSAL,
        FORK,
        NAMED_LOSS,
        BROKER_HELD_BACK,
        EVERYTHING_READABLE
    }

    private final Set<Seen> seen = EnumSet.noneOf(Seen.class);

    @Test
    void aRecoveryRefusesOrLosesOnlyWhatItNamed() {
        run(0, 300);
    }

    @Test
    @Tag("long")
    void onManyMoreSeeds() {
        run(300, Integer.getInteger("quorate.seeds", 10_000));
    }

    private void run(int from, int to) {
        for (int seed = from; seed < to; seed++) {
            try {
                new Trial(new Random(new SplittableRandom(seed).nextLong())).run();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
            }
        }
        assertThat(seen).containsExactly(Seen.values());
    }

    private final class Trial {
        private final Random random;
        private final ModelCluster cluster;
        private final List<Copy> backups = new ArrayList<>();
        private final List<Copy> oldBrokerCopies = new ArrayList<>();
        private final Set<Integer> epochsUsed = new HashSet<>();
        private long offsetsUsed;
        private long nowMs = Instant.parse("2027-01-04T09:30:00Z").toEpochMilli();

        Trial(Random random) {
            this.random = random;
            cluster = new ModelCluster(random);
        }

        void run() {
            for (int disaster = 0; disaster < DISASTERS; disaster++) {
                live(disaster == 0 ? 10 + random.nextInt(30) : random.nextInt(12));
                Set<Long> served = cluster.readable();
                cluster.loseQuorum();
                RecoveryPlan plan = null;
                while (plan == null) {
                    plan = attempt();
                }
                carryOut(plan, served);
            }
        }

        private void live(int events) {
            int firstEpoch = cluster.state.epoch();
            for (int i = 0; i < events; i++) {
                if (i == 0 || random.nextInt(6) == 0) {
                    backups.add(ModelBroker.copyOf(Backup.LIVE_QUORUM, cluster.state));
                    oldBrokerCopies.add(cluster.pick(cluster.brokers).copy());
                }
                cluster.live();
            }
            for (int epoch = firstEpoch; epoch <= cluster.state.epoch(); epoch++) {
                assertThat(epochsUsed.add(epoch)).as("epoch %d is new", epoch).isTrue();
            }
            offsetsUsed = cluster.state.endOffset();
        }

        /** Null if the command would refuse. */
        private @Nullable RecoveryPlan attempt() {
            var given = new GivenCopies();
            Copy backup = cluster.pick(backups);
            given.addSurvivor(backup);
            if (random.nextBoolean()) {
                given.addSurvivor(ModelBroker.copyOf(1, cluster.state));
            }
            boolean isThorough = random.nextBoolean();
            for (ModelBroker broker : cluster.brokers) {
                if (isThorough || random.nextBoolean()) {
                    given.addBroker(broker.copy());
                } else if (random.nextInt(4) == 0) {
                    given.addBroker(cluster.pick(oldBrokerCopies));
                }
            }
            Path preferred = random.nextInt(4) == 0 ? cluster.pick(given.all()).path() : null;
            try {
                var plan = new RecoveryPlan(given, mode(backup), preferred, Site.silent());
                if (!plan.mayLoseMessages() || random.nextBoolean()) {
                    return plan;
                }
            } catch (CommandException e) {
                assertThat(e).hasMessageMatching(".*(--prefer|is in the way).*");
            }
            seen.add(Seen.REFUSAL);
            return null;
        }

        private RestoreMode mode(Copy backup) {
            List<String> names = backup.state(Site.silent()).image().topics().all().stream()
                    .map(Topic::name)
                    .sorted()
                    .toList();
            return switch (random.nextInt(7)) {
                case 0, 1 -> RestoreMode.rollBack(backup);
                case 2 -> RestoreMode.rollBackExactly(backup);
                case 3 ->
                    names.isEmpty() ? RestoreMode.NEWEST : RestoreMode.topics(backup, List.of(cluster.pick(names)));
                default -> RestoreMode.NEWEST;
            };
        }

        private void carryOut(RecoveryPlan plan, Set<Long> served) {
            nowMs += 20_000 + random.nextInt(3_600_000);
            Committed seed = plan.initialState(CounterMargins.times(1), nowMs, Site.silent());
            assertThat(seed.endOffset()).isGreaterThan(offsetsUsed);
            Set<String> named = plan.losses().stream().map(MessageLoss::topic).collect(Collectors.toSet());
            // A folder that is only set aside must stay whole, even though the plan names it.
            Set<Message> onlySetAside = new HashSet<>(cluster.owed);
            onlySetAside.removeIf(message -> !named.contains(message.topic())
                    || plan.losses().stream()
                            .anyMatch(loss -> loss.topic().equals(message.topic())
                                    && loss.cause() != MessageLoss.Cause.SET_ASIDE));
            cluster.owed.removeIf(message -> named.contains(message.topic()));
            boolean someoneIsAhead = cluster.brokers.stream()
                    .anyMatch(broker -> !RecoveryHistory.of(seed.image())
                            .keeps(new LogPosition(broker.metadata.endOffset(), broker.metadata.epoch())));

            cluster.found(seed);
            cluster.settle();
            if (random.nextBoolean()) {
                cluster.brokers.forEach(cluster::start);
                cluster.settle();
                assertThat(someoneIsAhead || cluster.brokers.stream().allMatch(broker -> broker.joined))
                        .as("every broker joins after a restart unless one is ahead")
                        .isTrue();
            }

            assertThat(missing(cluster.owed, cluster.stored()))
                    .as("deleted, and not named")
                    .isEmpty();
            assertThat(missing(onlySetAside, cluster.stored()))
                    .as("deleted, not set aside")
                    .isEmpty();
            if (!someoneIsAhead) {
                Set<Message> expected = new HashSet<>(cluster.owed);
                expected.removeIf(message -> !served.contains(message.number()));
                assertThat(missing(expected, cluster.readable()))
                        .as("unreadable, and not named")
                        .isEmpty();
            }
            seen.add(someoneIsAhead ? Seen.BROKER_HELD_BACK : Seen.EVERYTHING_READABLE);
            if (!named.isEmpty()) {
                seen.add(plan.choice().followedRivals().isEmpty() ? Seen.NAMED_LOSS : Seen.FORK);
            }
        }

        private List<Message> missing(Set<Message> messages, Set<Long> numbers) {
            return messages.stream()
                    .filter(message -> !numbers.contains(message.number()))
                    .toList();
        }
    }
}
