package dev.quorate.tools.recover;

import static dev.quorate.tools.recover.Site.refusal;
import static dev.quorate.tools.recover.Site.stateOf;
import static dev.quorate.tools.recover.Site.succeeds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.node.catalog.recovery.LogSpan;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.DirectoryCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoverTest {
    private static final String ACCEPT = "--accept-message-loss";

    private Site site;

    @BeforeEach
    void makeSite(@TempDir Path root) {
        site = new Site(root);
    }

    private Object[] recover(Object... flags) throws IOException {
        return Stream.concat(Stream.of("storage", "recover", "-c", site.settings(1)), Stream.of(flags))
                .toArray();
    }

    private Path backupOf(Path directory) {
        Path file = site.file(directory.getFileName() + ".backup");
        succeeds("backup", "-d", directory, "-o", file);
        return file;
    }

    private Path oldMetadata() throws IOException {
        try (Stream<Path> files = Files.list(site.directory(1))) {
            return files.filter(file -> file.toString().contains("before-recovery"))
                    .findAny()
                    .orElseThrow();
        }
    }

    private History historyOf(int id) {
        try (StorageDirectory directory = site.open(id)) {
            assertThat(directory.store().repairReason()).isNull();
            return directory.store().history();
        }
    }

    @Test
    void takesTheNewestCopyAndMovesEveryCounterForward() throws IOException {
        site.node(1, 2);
        Invocation run = succeeds(recover("-b", site.node(101, 3), "-b", backupOf(site.node(102, 4)), "--yes"));

        assertThat(run.err()).contains("4 records behind", "State: " + site.file("node102.backup"));
        Committed state = stateOf(site.directory(1));
        Topic orders = state.image().topics().byName("orders");
        assertThat(orders.partition(0).isr()).containsExactly(102);
        assertThat(orders.leaderEpoch(0)).isGreaterThan(10_000);
        assertThat(orders.partitionEpoch(0)).isGreaterThan(100_000);
        assertThat(state.image().nextProducerId()).isGreaterThanOrEqualTo(1_000_003_000);
        assertThat(state.endOffset()).isGreaterThanOrEqualTo(1_000_000_011);
        assertThat(state.epoch()).isGreaterThanOrEqualTo(100_007);
        assertThat(RecoveryHistory.of(state.image()).kept())
                .containsExactly(new LogSpan(LogPosition.ZERO, new LogPosition(11, 5)));
        assertThat(historyOf(1).settled()).isTrue();
        assertThat(stateOf(oldMetadata()).endOffset()).isEqualTo(7);
    }

    @Test
    void changesNothingWithoutConfirmation() throws IOException {
        site.node(1, 2);
        Path broker = site.node(101, 3);
        Path other = site.node(102, 2);
        byte[] log = Files.readAllBytes(site.segment(1));

        assertThat(refusal(recover("-b", broker, "-b", other))).contains("Add --yes");
        assertThat(succeeds(recover("-b", broker, "-b", other, "--dry-run", "--json"))
                        .out())
                .contains("\"risk\":\"UNSEEN_CHANGES\"", "\"unseenBrokers\":[]", "\"dryRun\":true");
        assertThat(site.segment(1)).hasBinaryContent(log);
    }

    @Test
    void refusesWhileALiveBrokersCopyIsMissing() throws IOException {
        assertThat(refusal(recover("-b", site.node(101, 2), "--yes")))
                .contains("live brokers [102]", "each of the brokers [102]", "Nothing was changed");
        assertThat(site.directory(1)).doesNotExist();
    }

    @Test
    void onlyALiveBrokersSoundCopyReplacesTheAcceptanceOfRisk() throws IOException {
        site.node(1, 2);
        site.node(101, 3);
        site.cutLog(101);
        Path fenced = site.node(103, 1);
        Path controller = site.node(2, 2);
        Path dataOnly = site.formatted(102, Site.CLUSTER);

        assertThat(refusal(recover("--yes"))).contains("MESSAGES", ACCEPT);
        for (Path copy : List.of(site.directory(101), fenced, controller, dataOnly)) {
            assertThat(refusal(recover("-b", copy, "--yes"))).contains(ACCEPT);
        }
        succeeds(recover(ACCEPT, "--yes"));
    }

    @Test
    void refusesOtherClustersOtherHistoriesAndARunningNode() throws IOException {
        site.withStaticVoters(1, 2).node(1, 2);
        assertThat(refusal(recover("-b", site.formatted(101, "other"), "--yes")))
                .contains("belongs to cluster other");
        site.node(2, 2);
        for (int id = 1; id <= 2; id++) {
            try (StorageDirectory directory = site.open(id)) {
                directory.store().saveHistory(new History(new UUID(9, id), true));
                assertThat(refusal("storage", "recover", "-c", site.settings(id), ACCEPT, "--yes"))
                        .contains("A node is running");
            }
        }
        assertThat(refusal(recover("--survivor", site.directory(2), ACCEPT, "--yes")))
                .contains("different histories");
    }

    @Test
    void aRollBackNamesWhatItCostsAndStaysAheadOfTheBrokers() throws IOException {
        Path backup = backupOf(site.node(2, 2));
        Path broker = site.node(101, 4);
        site.hold(101, "orders-0", Site.ORDERS);
        site.hold(101, "orders-1", Site.ORDERS);
        site.hold(101, "late-0", Site.LATE);
        Path dataOnly = site.formatted(103, Site.CLUSTER);
        site.hold(103, "orders-0", Site.ORDERS);
        List<Object> rollBack = List.of(
                "restore", backup, "-c", site.settings(1), "-b", broker, "-b", site.node(102, 4), "--roll-back");

        assertThat(refusal(rollBack, "-b", dataOnly, "--yes"))
                .contains(
                        "Topics that may lose MESSAGES:\n  late: 1 partition; the new state lacks the topic",
                        "holds back the brokers [101, 102] until they have restarted",
                        "late: 1 partition on brokers [101]; the new state lacks the topic",
                        "orders: 1 partition on brokers [101]; the new state has fewer partitions",
                        "orders: 1 partition on brokers [103]; the new state puts them on other brokers",
                        ACCEPT)
                .doesNotContain("orders: 1 partition;");
        assertThat(succeeds(rollBack, "--exact", "--dry-run", "--json").out())
                .contains("{\"topic\":\"orders\",\"cause\":\"STALE_REPLICA\",\"partitions\":[0]}");
        assertThat(site.directory(1)).doesNotExist();

        succeeds(rollBack, ACCEPT, "--yes");
        MetadataImage image = stateOf(site.directory(1)).image();
        assertThat(image.topics().byName("late")).isNull();
        assertThat(image.topics().byName("orders").partition(0).isr()).containsExactly(102);
        assertThat(image.topics().byName("orders").leaderEpoch(0)).isGreaterThan(10_000);
    }

    @Test
    void oneTopicComesBackFromABackupWithItsId() throws IOException {
        site.withDynamicVoters(1).node(1, 4);
        Path before = backupOf(site.directory(1));
        Path settings = site.settings(1);
        succeeds("restore", backupOf(site.node(2, 2)), "-c", settings, "--roll-back", ACCEPT, "--yes");

        assertThat(refusal("restore", before, "-c", settings, "--topic", "typo", "--yes"))
                .contains("has no topic typo");
        succeeds("restore", before, "-c", settings, "--topic", "late", "--yes");
        assertThat(stateOf(site.directory(1)).image().topics().byName("late").id())
                .isEqualTo(Site.LATE);
    }

    @Test
    void aRestoreNeitherDropsNorPrefersALongerLogInItsOwnDirectory() throws IOException {
        Path backup = backupOf(site.node(2, 2));
        site.node(1, 4);
        assertThat(refusal("restore", backup, "-c", site.settings(1), ACCEPT, "--yes"))
                .contains("further on than the backup");
        assertThat(stateOf(site.directory(1)).endOffset()).isEqualTo(11);
    }

    @Test
    void aSecondRecoveryDoesNotTakeTheFirstOnesMarginsForNewerState() throws IOException {
        site.node(1, 2);
        succeeds(recover(ACCEPT, "--yes"));
        Committed first = stateOf(site.directory(1));

        assertThat(succeeds(recover("-b", site.node(101, 4), "-b", site.node(102, 3), "--yes"))
                        .err())
                .contains("State: " + site.directory(101), "Dropped: the history of " + site.directory(1));
        Committed second = stateOf(site.directory(1));
        assertThat(second.image().topics().byName("late")).isNotNull();
        assertThat(second.epoch()).isGreaterThanOrEqualTo(first.epoch() + 100_000);
    }

    @Test
    void aRecoveryThatNoBrokerHasJoinedIsRepeatedWithNewCopiesAndNoFlag() throws IOException {
        Object[] again = recover("-b", backupOf(site.node(101, 4)), "-b", backupOf(site.node(102, 4)), "--yes");
        succeeds(again);
        assertThat(refusal(again)).contains("from before an earlier recovery");

        for (int id = 101; id <= 102; id++) {
            succeeds("backup", "-d", site.directory(id), "-o", site.file("node" + id + ".backup"), "--overwrite");
        }
        succeeds(again);
    }

    @Test
    void twoRestoresOfOneBackupShareNoCounter() throws IOException {
        Path backup = backupOf(site.node(101, 4));
        List<Committed> states = new ArrayList<>();
        for (int id = 1; id <= 2; id++) {
            succeeds("restore", backup, "-c", site.withStaticVoters(id).settings(id), ACCEPT, "--yes");
            states.add(stateOf(site.directory(id)));
        }
        assertThat(states.get(1).endOffset()).isGreaterThan(states.get(0).endOffset());
        assertThat(states.get(1).epoch()).isGreaterThan(states.get(0).epoch());
        assertThat(states.get(1).image().nextProducerId())
                .isGreaterThan(states.get(0).image().nextProducerId());
        assertThat(states.get(1).image().topics().byName("orders").leaderEpoch(0))
                .isGreaterThan(states.get(0).image().topics().byName("orders").leaderEpoch(0));
    }

    @Test
    void staticVotersShareOneSeedAndTakeItOnce() throws IOException {
        site.withStaticVoters(1, 2, 3).node(1, 3);
        site.node(2, 2);
        Path seed = site.file("seed");

        assertThat(refusal(recover(ACCEPT, "--yes"))).contains("--save-seed");
        succeeds(recover(ACCEPT, "--save-seed", seed, "--yes"));
        for (int id = 2; id <= 3; id++) {
            succeeds("restore", "--seed", seed, "-c", site.settings(id), "--yes");
            assertThat(stateOf(site.directory(id))).isEqualTo(stateOf(site.directory(1)));
            assertThat(historyOf(id)).isEqualTo(historyOf(1));
        }
        assertThat(refusal("restore", "--seed", seed, "-c", site.settings(2), "--yes"))
                .contains("already holds this seed");
        assertThat(refusal("restore", seed, "-c", site.settings(2), "--yes")).contains("is a seed, not a backup");
        assertThat(refusal(
                        "restore",
                        "--seed",
                        seed,
                        "-c",
                        site.withStaticVoters(1, 2, 3, 4).settings(4),
                        "--yes"))
                .contains("not among");
    }

    @Test
    void aMajorityOfSurvivorsMovesToNewAddressesWithNoRisk() throws IOException {
        site.withDynamicVoters(1, 2, 3).node(1, 2);
        Object[] move = {"--voters", "1@a:1,2@b:2,3@[::1]:3", "--save-seed", site.file("seed"), "--yes"};

        assertThat(refusal(recover("--survivor", site.directory(1), "--yes"))).contains(ACCEPT);
        Object[] flags = Stream.concat(Stream.of("--survivor", site.node(2, 4)), Stream.of(move))
                .toArray();
        assertThat(succeeds(recover(flags)).err()).contains("May be lost: nothing");
        succeeds("restore", "--seed", site.file("seed"), "-c", site.settings(3), "--yes");

        try (var third = (DirectoryCopy) Copy.open(site.directory(3), Site.silent())) {
            assertThat(third.voters().voters())
                    .extracting(voter -> voter.endpoints().get(0).address())
                    .containsExactly("a:1", "b:2", "[::1]:3");
            assertThat(third.voters().contains(third.key())).isTrue();
        }
    }

    /** The lost half may have added a voter, and committed with its help, without a survivor's knowing. */
    @Test
    void halfOfTheVotersDoNotProveThatNothingIsLost() throws IOException {
        site.withDynamicVoters(1, 2).node(1, 2);
        assertThat(refusal(recover("--yes"))).contains(ACCEPT).doesNotContain("May be lost: nothing");

        assertThat(succeeds(recover("--survivor", site.node(2, 4), "--yes")).err())
                .contains("May be lost: nothing");
    }

    @Test
    void aVoterFromAnOldDiskImageDoesNotVouchForBrokersThatAreFurtherOn() throws IOException {
        LogPosition imaged = endOf(site.withDynamicVoters(1).node(1, 2));
        assertThat(succeeds(recover("--yes")).err()).contains("holds back every broker whose copy turns out");

        RecoveryHistory ancestry = RecoveryHistory.of(stateOf(site.directory(1)).image());
        assertThat(ancestry.keeps(imaged)).isTrue();
        assertThat(ancestry.keeps(endOf(site.node(101, 4)))).isFalse();
        assertThat(ancestry.sawEveryBroker()).isFalse();
    }

    private static LogPosition endOf(Path directory) {
        try (Copy copy = Copy.open(directory, Site.silent())) {
            return copy.end();
        }
    }

    @Test
    void aLoneDamagedVoterKeepsWhatPrecedesTheDamage() throws IOException {
        site.withDynamicVoters(1).node(1, 4);
        site.cutLog(1);
        site.open(1).close();

        assertThat(refusal(recover("--yes"))).contains("DAMAGED", "Lost to damage", "from offset 11 on", ACCEPT);
        succeeds(recover(ACCEPT, "--yes"));
        assertThat(stateOf(site.directory(1)).image().topics().count()).isEqualTo(1);
        assertThat(historyOf(1).settled()).isTrue();
    }

    /** Undoes the last of a finished run's four renames, as if it had crashed before them. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theNextRunCompletesOneThatWasCutShort(int renamesLeft) throws IOException {
        Path root = site.node(1, 4);
        succeeds(recover(ACCEPT, "--yes"));
        Committed seeded = stateOf(root);
        Path fresh = Files.createDirectories(root.resolve("quorate-recovery/new"));
        Path old = Files.move(oldMetadata(), fresh.resolveSibling("old"));
        String log = Copy.LOG_FOLDER;
        Files.move(root.resolve("meta.properties"), fresh.resolve("meta.properties"));
        if (renamesLeft > 1) {
            Files.move(root.resolve(log), fresh.resolve(log));
        }
        if (renamesLeft > 2) {
            Files.move(old.resolve(log), root.resolve(log));
        }

        assertThatThrownBy(() -> site.open(1)).hasMessageContaining("not formatted");
        assertThat(refusal(recover(ACCEPT, "--yes"))).contains("has now been completed");
        assertThat(stateOf(root)).isEqualTo(seeded);
        assertThat(stateOf(oldMetadata()).endOffset()).isEqualTo(11);
    }
}
