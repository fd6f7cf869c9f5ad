package dev.quorate.tools.recover.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.recover.Site;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.recover.plan.MessageLoss.Cause;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Plans from copies in memory. The brokers 101 and 102 are live, and hold the topics "orders" and "late". */
class RecoveryPlanTest {
    private static final long NOW_MS = Instant.parse("2027-01-04T09:30:00Z").toEpochMilli();
    private static final MetadataImage BROKERS_ONLY = MetadataImage.EMPTY.apply(Site.HISTORY.get(0));
    private static final Committed OLD =
            new Committed(BROKERS_ONLY.apply(Site.HISTORY.get(1)).apply(Site.HISTORY.get(3)), 20, 5, 0, 0);

    private static Committed after(Committed state, MetadataRecord... records) {
        return new Committed(
                state.image().apply(List.of(records)), state.endOffset() + records.length, state.epoch(), 0, 0);
    }

    private static ConfigRecord config(String topic, String key, @Nullable String value) {
        return new ConfigRecord(ConfigRecord.TOPIC, topic, key, value);
    }

    private static Copy backup(Committed state) {
        return ModelBroker.copyOf(Backup.LIVE_QUORUM, state);
    }

    private static GivenCopies given(Copy survivor, Committed of101, Committed of102) {
        var given = new GivenCopies();
        given.addSurvivor(survivor);
        given.addBroker(ModelBroker.copyOf(101, of101));
        given.addBroker(ModelBroker.copyOf(102, of102));
        return given;
    }

    private static RecoveryPlan plan(GivenCopies given, RestoreMode mode) {
        return new RecoveryPlan(given, mode, null, Site.silent());
    }

    private static Committed seedOf(RecoveryPlan plan) {
        return plan.initialState(CounterMargins.times(1), NOW_MS, Site.silent());
    }

    @Test
    void aRollBackKeepsRetentionIsrsAndPlacementsUnlessItIsExactAndThenNamesThem() {
        Committed then = after(OLD, config("late", "retention.ms", "1"), config("late", "segment.ms", "7"));
        Committed now = after(
                then,
                config("late", "retention.ms", null),
                config("late", "segment.ms", "8"),
                new ConfigRecord(ConfigRecord.BROKER, "", "log.retention.bytes", "5"),
                PartitionChangeRecord.of(Site.ORDERS, 0)
                        .isr(new int[] {102})
                        .leader(102)
                        .build(),
                PartitionRecord.created(Site.ORDERS, 1, new int[] {101}, new int[] {101}, List.of()));
        Copy backup = backup(then);

        RecoveryPlan usual = plan(given(backup, now, now), RestoreMode.rollBack(backup));
        assertThat(usual.image()).isEqualTo(now.image().apply(config("late", "segment.ms", "7")));
        assertThat(usual.mayLoseMessages()).isFalse();
        assertThat(usual.mustRestart()).isEmpty();

        RecoveryPlan exact = plan(given(backup, now, now), RestoreMode.rollBackExactly(backup));
        assertThat(exact.image()).isEqualTo(then.image());
        assertThat(exact.losses())
                .extracting(MessageLoss::topic, MessageLoss::cause, MessageLoss::partitions)
                .containsExactly(
                        tuple("late", Cause.RETENTION, List.of(0)),
                        tuple("orders", Cause.SET_ASIDE, List.of(1)),
                        tuple("orders", Cause.STALE_REPLICA, List.of(0)),
                        tuple("orders", Cause.RETENTION, List.of(0, 1)));
        assertThat(exact.mustRestart()).containsExactly(101);
    }

    @Test
    void aShorterDefaultIsNamedOnlyForTheTopicsThatUseIt() {
        Committed then = after(
                OLD,
                new ConfigRecord(ConfigRecord.BROKER, "", "log.retention.bytes", "10"),
                config("late", "retention.bytes", "-1"));
        Committed now = after(
                then,
                new ConfigRecord(ConfigRecord.BROKER, "", "log.retention.bytes", "11"),
                config("late", "retention.bytes", "5"));

        assertThat(MessageLoss.between(now.image(), then.image()))
                .extracting(MessageLoss::describe)
                .containsExactly("orders: 1 partition; it may keep less under [log.retention.bytes]");
    }

    @Test
    void aTopicThatComesBackIsLedByABrokerThatIsStillThere() {
        Committed now = after(OLD, new RemoveTopicRecord(Site.LATE), BrokerRegistrationChangeRecord.fence(101, 1));
        PartitionRecord partition = RollBack.keepingMessages(OLD.image(), now.image())
                .topics()
                .byId(Site.LATE)
                .partition(0);

        assertThat(partition.leader()).isEqualTo(102);
        assertThat(partition.isr()).containsExactly(102);
        Committed taken = after(now, new TopicRecord("late", new UUID(1, 9)));
        assertThatThrownBy(() -> RollBack.ofTopics(List.of("late"), OLD.image(), taken.image()))
                .hasMessageContaining("is in the way");
    }

    @Test
    void aDeposedLeadersTailDoesNotVouchForItsSuccessorsRecords() {
        Copy deposed = backup(new Committed(OLD.image(), 90, 4, 0, 0));
        RecoveryHistory ancestry = RecoveryHistory.of(
                seedOf(plan(given(deposed, OLD, OLD), RestoreMode.NEWEST)).image());

        assertThat(ancestry.keeps(new LogPosition(20, 5))).isTrue();
        assertThat(ancestry.keeps(new LogPosition(90, 4))).isTrue();
        assertThat(ancestry.keeps(new LogPosition(21, 5))).isFalse();
    }

    @Test
    void aTopicThatComesBackIsNamedAndNoRunningBrokerMakesEmptyFoldersForIt() {
        Committed now = after(OLD, new RemoveTopicRecord(Site.LATE));
        Copy backup = backup(OLD);

        for (RestoreMode mode : List.of(RestoreMode.topics(backup, List.of("late")), RestoreMode.rollBack(backup))) {
            RecoveryPlan plan = plan(given(backup, now, now), mode);
            assertThat(plan.mustRestart()).containsExactly(101, 102);
            assertThat(new PlanReport(plan, CounterMargins.times(1)).lines())
                    .anyMatch(line -> line.startsWith("Topics that come back: [late]"));
        }
    }

    @Test
    void aCopyFromBeforeABrokersLastStartDoesNotSpeakForIt() {
        var restart = new RegisterBrokerRecord(
                102, OLD.endOffset(), new UUID(4, 4), List.of(), List.of(), null, false, false, false, List.of(), null);
        RecoveryPlan plan = plan(given(backup(OLD), after(OLD, restart), OLD), RestoreMode.NEWEST);

        assertThat(plan.choice().unseenBrokers()).containsExactly(102);
        assertThat(plan.mayLoseMessages()).isTrue();
    }

    @Test
    void brokersOnTwoHistoriesNeedAChoiceWhichNamesTheOthersTopics() {
        Committed recovered = seedOf(plan(given(backup(OLD), OLD, OLD), RestoreMode.NEWEST));
        Committed ahead = after(OLD, config("late", "segment.ms", "7"));
        Copy controller = backup(recovered);
        GivenCopies given = given(controller, recovered, ahead);

        assertThatThrownBy(() -> plan(given, RestoreMode.NEWEST)).hasMessageContaining("--prefer");
        var plan = new RecoveryPlan(given, RestoreMode.NEWEST, controller.path(), Site.silent());
        assertThat(plan.losses())
                .extracting(MessageLoss::topic, MessageLoss::cause)
                .containsExactly(tuple("late", Cause.OTHER_HISTORY), tuple("orders", Cause.OTHER_HISTORY));
        assertThat(plan.mustRestart()).contains(102).doesNotContain(101);
        assertThat(RecoveryHistory.of(seedOf(plan).image()).keeps(new LogPosition(21, 5)))
                .isTrue();
    }

    @Test
    void aCopyFromWhichABrokerCanHaveGoneOnToTheDroppedHistoryDoesNotClearIt() {
        Committed recovered = seedOf(plan(given(backup(OLD), OLD, OLD), RestoreMode.NEWEST));
        Copy ahead = backup(after(OLD, config("late", "segment.ms", "7")));

        var plan = new RecoveryPlan(given(ahead, recovered, OLD), RestoreMode.NEWEST, ahead.path(), Site.silent());
        assertThat(plan.mustRestart()).contains(101, 102);
    }

    @Test
    void aClusterFoundedAnewNeitherWinsByItsEpochNorTakesInTheRealOnesBrokers() {
        Copy refounded = backup(new Committed(BROKERS_ONLY, 500, 30_000, 0, 0));
        assertThat(plan(given(refounded, OLD, OLD), RestoreMode.NEWEST).image()).isEqualTo(OLD.image());

        var alone = new GivenCopies();
        alone.addSurvivor(refounded);
        assertThat(RecoveryHistory.of(seedOf(plan(alone, RestoreMode.NEWEST)).image())
                        .keeps(new LogPosition(20, 5)))
                .isFalse();
    }

    @Test
    void countersStayAMarginAheadAndApartEvenIfTheClockIsFarBehind() {
        var furthest = new LogPosition(70_000_000_000_000L, 130_000_000);
        LogPosition first = CounterMargins.times(1).start(furthest, 0);
        LogPosition second = CounterMargins.times(1).start(furthest, 60_000);

        for (LogPosition start : List.of(first, second)) {
            assertThat(start.endOffset() - furthest.endOffset()).isBetween(1_000_000_000L, 2_000_000_000L);
            assertThat(start.epoch() - furthest.epoch()).isBetween(100_000, 200_000);
        }
        assertThat(second.endOffset()).isNotEqualTo(first.endOffset());
        assertThat(second.epoch()).isNotEqualTo(first.epoch());
    }
}
