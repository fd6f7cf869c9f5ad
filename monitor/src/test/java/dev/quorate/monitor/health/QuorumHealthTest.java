package dev.quorate.monitor.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.monitor.health.Finding.Severity;
import dev.quorate.monitor.health.QuorumHealth.Verdict;
import dev.quorate.node.role.health.HealthProblem;
import dev.quorate.node.role.health.NodeHealth;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse.DescribeQuorum;
import dev.quorate.raft.RaftResponse.ReplicaState;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Controller 1 leads. Before the watch, every log ends at {@link #OLD} and all of it has committed. */
class QuorumHealthTest {
    private static final long OLD = 100;
    private static final long NEW = 101;
    private static final long BEFORE = 1_000;
    private static final long AFTER = 1_100;

    private final List<Controller> controllers =
            IntStream.rangeClosed(1, 3).mapToObj(Controller::new).toList();
    private long highWatermark = NEW;
    private boolean takesTestWrite = true;

    private static final class Controller {
        final int id;
        final List<HealthProblem> problems = new ArrayList<>();
        final Map<Integer, String> links = new TreeMap<>();
        final Map<String, String> settings = new TreeMap<>(Map.of("num.partitions", "1"));
        long logEnd = NEW;
        long lastFetchMs = AFTER;
        boolean inRepair;
        boolean hasMoved;
        String history = "ours";
        List<Integer> voterList = List.of(1, 2, 3);
        CheckupReply instead;

        Controller(int id) {
            this.id = id;
            Stream.of(1, 2, 3).filter(other -> other != id).forEach(other -> links.put(other, NodeHealth.REACHED));
        }

        CheckupReply account() {
            var nodeHealth =
                    new NodeHealth(id, "cluster", history, false, voterList, hasMoved, problems, links, settings);
            return instead != null
                    ? instead
                    : new CheckupReply(id, "host:" + id, CheckupReply.Software.QUORATE, nodeHealth, "");
        }
    }

    @Test
    void threeVotersThatStoreAWriteCanLoseAnyOne() {
        QuorumHealth health = health();

        assertThat(health.verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(health.findings()).isEmpty();
        assertThat(health.failuresTolerated()).isEqualTo(1);
        assertThat(stoppable()).containsExactly(1, 2, 3);
        assertThat(List.of(1, 2, 3)).allMatch(health.replication()::canRemove);
    }

    @Test
    void aVoterThatHasJustDiedIsDownThoughItHasEverything() {
        controller(3).lastFetchMs = BEFORE;
        controller(3).instead = CheckupReply.missing(3, "host:3", "refused");
        controller(1).links.put(3, "connection refused");

        assertThat(health().verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(health().replication().problems()).containsExactly("3 is down");
        assertThat(health().findings()).isEmpty();
        assertThat(stoppable()).containsExactly(3);
        assertThat(Stream.of(1, 2, 3).filter(health().replication()::canRemove)).containsExactly(3);
    }

    @Test
    void aVoterThatFetchesAndDoesNotStoreTheWriteIsNotCountedOn() {
        controller(2).logEnd = OLD;
        assertThat(health().replication().problems()).containsExactly("2 is lagging");
        assertThat(stoppable()).containsExactly(2);

        controller(3).inRepair = true;
        assertThat(health().verdict()).isEqualTo(Verdict.STALLED);
    }

    @Test
    void votersThatAllFetchAreStalledIfNothingCommits() {
        highWatermark = OLD;

        assertThat(health().verdict()).isEqualTo(Verdict.STALLED);
        assertThat(texts(Severity.FAULT)).singleElement().asString().contains("do not commit");
        assertThat(health().failuresTolerated()).isZero();
        assertThat(stoppable()).isEmpty();
    }

    @Test
    void aLogThatDoesNotGrowIsNeverHealthy() {
        highWatermark = OLD;
        controllers.forEach(each -> each.logEnd = OLD);
        assertThat(health().verdict()).isEqualTo(Verdict.STALLED);

        takesTestWrite = false;
        assertThat(health().verdict()).isEqualTo(Verdict.UNCONFIRMED);
        assertThat(texts(Severity.NOT_CHECKED)).singleElement().asString().startsWith("Whether a write can commit");
        assertThat(stoppable()).isEmpty();
    }

    @Test
    void aFollowerThatCouldNotTakeOverIsNotCountedOn() {
        controller(2).problems.add(new HealthProblem(HealthProblem.Kind.STUCK, "is stuck."));

        assertThat(health().replication().problems()).containsExactly("2 is unfit");
        assertThat(texts(Severity.FAULT)).containsExactly("Controller 2 is stuck.");
        assertThat(stoppable()).containsExactly(2);
    }

    @Test
    void aBrokerThatIsAheadIsAFaultAndOneThatMustRestartAWarning() {
        controller(1).problems.add(new HealthProblem(HealthProblem.Kind.BROKER_MUST_RESTART, "awaits 101."));
        assertThat(health().verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(texts(Severity.WARNING)).containsExactly("Controller 1 awaits 101.");
        assertThat(health().objectionToStoppingAnyBroker()).isEmpty();

        controller(2).problems.add(new HealthProblem(HealthProblem.Kind.BROKER_AHEAD, "holds back 102."));
        assertThat(health().verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(health().objectionToStoppingAnyBroker()).isPresent();
        assertThat(stoppable()).containsExactly(1, 2, 3);
    }

    @Test
    void theLeaderMustStayWhileOneFollowerCannotReachTheOther() {
        controller(2).links.put(3, "no route");

        assertThat(health().verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(texts(Severity.FAULT))
                .singleElement()
                .asString()
                .contains("2 cannot reach controller 3", "no route");
        assertThat(health().failuresTolerated()).isZero();
        assertThat(stoppable()).containsExactly(2, 3);
    }

    @Test
    void voterListsAndHistoriesMustAgree() {
        controller(3).voterList = List.of(1, 2, 3, 4, 5);
        controller(2).history = "theirs";

        assertThat(health().verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(texts(Severity.FAULT))
                .satisfiesExactly(
                        text -> assertThat(text).contains("rival histories", "theirs on controller 2 at host:2"),
                        text -> assertThat(text)
                                .contains("[1, 2, 3] on controllers 1, 2; [1, 2, 3, 4, 5] on controller 3"));
    }

    @Test
    void aDifferentDefaultIsAWarningAndADifferentAuthorizerAFault() {
        controller(2).settings.put("num.partitions", "6");
        assertThat(health().verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(texts(Severity.WARNING))
                .singleElement()
                .asString()
                .contains("1 on controllers 1, 3; 6 on controller 2");

        controllers.forEach(each -> each.settings.put("authorizer.class.name", each.id == 1 ? "Standard" : "unset"));
        assertThat(health().verdict()).isEqualTo(Verdict.DEGRADED);
    }

    @Test
    void whatWasNotSeenIsNamed() {
        controller(1).settings.clear();
        controller(2).instead = new CheckupReply(2, "host:2", CheckupReply.Software.KAFKA, null, "it is Kafka");
        controller(3).instead = CheckupReply.missing(3, "host:3", "it is out of reach");

        assertThat(Stream.of(1, 2, 3).map(health().replies()::software))
                .containsExactly(
                        CheckupReply.Software.QUORATE, CheckupReply.Software.KAFKA, CheckupReply.Software.UNKNOWN);
        assertThat(texts(Severity.NOT_CHECKED))
                .containsExactly(
                        "The disk, history, settings and links of controller 2: it is Kafka.",
                        "The disk, history, settings and links of controller 3: it is out of reach.",
                        "The settings of controller 1: that needs DESCRIBE_CONFIGS on the cluster.");
    }

    @Test
    void theRunbookIsNamedOnlyWhenTheVotersThatMovedFindNoMajority() {
        controller(1).hasMoved = true;
        assertThat(new CheckupComparison(Set.of(1, 2, 3), List.of(controller(1).account())).findings(Set.of()))
                .isEmpty();

        controller(1).links.replaceAll((id, old) -> "connection refused");
        assertThat(new CheckupComparison(Set.of(1, 2, 3), List.of(controller(1).account())).findings(Set.of()))
                .singleElement()
                .matches(finding -> finding.text().contains("\"Move the voters\" in docs/how-to/recovery.md"));
    }

    @Test
    void oneOfTwoVotersCanBeRemovedButNotStoppedAndALoneVoterMustStay() {
        ReplicationProgress two = replicationOf(controllers.subList(0, 2));
        ReplicationProgress one = replicationOf(controllers.subList(0, 1));

        assertThat(two.canRemove(2)).isTrue();
        assertThat(two.keepsMajorityWithout(2)).isFalse();
        assertThat(one.canRemove(1)).isFalse();
        assertThat(one.keepsMajorityWithout(1)).isFalse();
    }

    private Controller controller(int id) {
        return controllers.get(id - 1);
    }

    private List<Integer> stoppable() {
        return Stream.of(1, 2, 3)
                .filter(id -> health().objectionToStopping(id).isEmpty())
                .toList();
    }

    private List<String> texts(Severity severity) {
        return health().findings().stream()
                .filter(finding -> finding.severity() == severity)
                .map(Finding::text)
                .toList();
    }

    private QuorumHealth health() {
        return new QuorumHealth(
                replicationOf(controllers),
                controllers.stream().map(Controller::account).toList());
    }

    private ReplicationProgress replicationOf(List<Controller> voters) {
        var before = voters.stream().map(each -> new ReplicaState(ReplicaKey.of(each.id), OLD, BEFORE, BEFORE, false));
        var after = voters.stream()
                .map(each ->
                        new ReplicaState(ReplicaKey.of(each.id), each.logEnd, each.lastFetchMs, AFTER, each.inRepair));
        return ReplicationProgress.between(description(OLD, before), description(highWatermark, after), takesTestWrite);
    }

    private static DescribeQuorum description(long highWatermark, Stream<ReplicaState> voters) {
        return new DescribeQuorum(
                RaftError.NONE, new Leadership(1, 1, null), highWatermark, voters.toList(), List.of(), VoterSet.EMPTY);
    }
}
