package dev.quorate.controller.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.foundation.loop.SteppedClock;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Proposal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

/** The test is the state loop: it takes turns one by one, and says when decisions commit. */
class SchedulerTest implements Loop {
    private final SteppedClock clock = new SteppedClock();
    private final Queue<Runnable> turns = new ArrayDeque<>();
    private final Queue<Runnable> timers = new ArrayDeque<>();
    private final ManualTime worker = new ManualTime();
    private final Queue<Runnable> uncommitted = new ArrayDeque<>();
    private final List<String> decided = new ArrayList<>();
    private final Scheduler scheduler = new Scheduler(this::propose, this::proposeSmall, this, worker, clock);
    private boolean active = true;

    @Test
    void aLightRequestOnAnIdleNodeIsDecidedAndAnsweredWithoutAnotherThread() {
        var proposal = request("alice", 0, 1);
        scheduler.submitLight(proposal);
        uncommitted.remove().run();

        assertThat(answerTo(proposal)).isNotNull();
        assertThat(turns).isEmpty();
        assertThat(timers).isEmpty();
    }

    @Test
    void aBrokerAndALightRequestWaitForOneTurnOfAFloodAndAreAnsweredBeforeTheNext() {
        flood(1000);
        scheduler.submitUrgent(request("broker", 0, 1), true);
        scheduler.submitLight(request("alice", 0, 1));

        takeTurns();
        assertThat(decided).containsExactly("flood", "broker", "alice");

        commit();
        turns.remove().run();
        assertThat(decided).endsWith("alice", "flood");
    }

    @Test
    void aBrokersRequestThatTakesLongToCommitDoesNotStopTheClients() {
        flood(2);
        scheduler.submitUrgent(request("broker", 0, 1), true);
        takeTurns();
        assertThat(decided).containsExactly("flood", "broker");

        clock.spendMs(10);
        timers.remove().run();
        takeTurns();

        assertThat(decided).containsExactly("flood", "broker", "flood");
    }

    @Test
    void aBrokerWaitsForFewOfAFloodOfLightRequests() {
        turns.add(() -> {});
        for (int i = 0; i < 1000; i++) {
            scheduler.submitLight(request("flood", 0.1, 1));
        }
        scheduler.submitLight(request("alice", 0.1, 1));
        scheduler.submitUrgent(request("broker", 0, 1), true);
        takeTurns();

        assertThat(decided).hasSize(1002);
        assertThat(decided.indexOf("broker")).isEqualTo(Scheduler.MAX_LIGHT_UNDECIDED);
        assertThat(decided.indexOf("alice")).isLessThan(Scheduler.MAX_LIGHT_UNDECIDED + 3);
    }

    @Test
    void heavyRequestsShareTheLoopByTheirTime() {
        flood(100);
        for (int i = 0; i < 100; i++) {
            scheduler.submitHeavy(request("alice", 1, 0), 0);
        }
        takeTurns();

        assertThat(Collections.frequency(decided.subList(0, 55), "flood")).isBetween(4, 6);
    }

    @Test
    void largeWritesDoNotPileUpInFrontOfABrokers() {
        for (int i = 0; i < 10; i++) {
            scheduler.submitHeavy(request("flood", 0, 10_000), 0);
        }
        takeTurns();
        assertThat(decided).hasSize(2);

        commit();
        takeTurns();
        assertThat(decided).hasSize(4);
    }

    @Test
    void theRequestsOfAClientThatHasLeftAreDropped() {
        flood(1);
        var heavy = request("gone", 1, 1);
        scheduler.submitHeavy(heavy, 0);
        for (int i = 0; i < Scheduler.MAX_LIGHT_UNDECIDED; i++) {
            scheduler.submitLight(request("alice", 0, 1));
        }
        var light = request("gone", 0, 1);
        scheduler.submitLight(light);
        callOf(heavy).leave();
        callOf(light).leave();

        takeTurns();
        commit();
        takeTurns();

        assertThat(decided).doesNotContain("gone");
        assertThat(callOf(heavy).isDisconnected()).isTrue();
        assertThat(callOf(light).isDisconnected()).isTrue();
    }

    @Test
    void aLargeRequestIsAnsweredByTheWorkerAndOnePastTheLimitNeverReachesTheStateLoop() {
        var tooLarge = request("too large", deletionOf(Api.MAX_ITEMS + 1), 0, 0);
        var large = request("large", deletionOf(Api.MAX_ITEMS), 0, 0);
        scheduler.submitHeavy(tooLarge, 0);
        scheduler.submitHeavy(large, 0);
        assertThat(turns).isEmpty();

        worker.settle();
        takeTurns();
        uncommitted.remove().run();
        assertThat(decided).containsExactly("large");
        assertThat(answerTo(large)).isNull();
        worker.settle();

        assertThat(answerTo(large)).isNotNull();
        assertThat(answerTo(tooLarge).responses())
                .allMatch(result -> result.errorCode() == Errors.POLICY_VIOLATION.code());
    }

    @Test
    void whatWaitsWhenTheLeaderIsDeposedIsAllRefusedAndTheNextLeadershipStartsClean() {
        List<CallProposal<DeleteTopicsRequestData, DeleteTopicsResponseData>> all = new ArrayList<>();
        turns.add(() -> active = false);
        for (int i = 0; i < 100; i++) {
            all.add(request("heavy", 1, 1));
            scheduler.submitHeavy(all.get(2 * i), 0);
            all.add(request("light", 0, 1));
            scheduler.submitLight(all.get(2 * i + 1));
        }
        takeTurns();
        assertThat(all)
                .allMatch(each -> answerTo(each).responses().find("0").errorCode() == Errors.NOT_CONTROLLER.code());

        active = true;
        scheduler.submitLight(request("alice", 0, 1));
        commit();
        flood(2);
        takeTurns();
        assertThat(decided).containsExactly("alice", "flood", "flood");
    }

    @Test
    void electionsOfTheWholeClusterTakeFairTurnsAndEndWhenTheirClientLeaves() {
        TestCall<?, ?> gone = electInThreeSteps("gone");
        electInThreeSteps("flood");
        electInThreeSteps("flood");
        electInThreeSteps("alice");
        scheduler.submitHeavy(request("other work", 0, 0), 0);
        turns.remove().run();
        gone.leave();
        takeTurns();

        assertThat(decided)
                .containsExactly(
                        "gone",
                        "other work",
                        "flood",
                        "flood",
                        "flood",
                        "alice",
                        "alice",
                        "alice",
                        "flood",
                        "flood",
                        "flood");
    }

    private TestCall<?, ?> electInThreeSteps(String user) {
        var steps = new Decision.Rest<ElectLeadersResponseData>() {
            private int left = 3;

            @Override
            public Decision<ElectLeadersResponseData> decide(Head head) {
                decided.add(user);
                clock.spendMs(1);
                return --left > 0
                        ? Decision.unfinished(List.of(), this)
                        : Decision.answer(new ElectLeadersResponseData());
            }

            @Override
            public boolean isUrgent() {
                return false;
            }
        };
        var call = new TestCall<>(Apis.ELECT_LEADERS, new ElectLeadersRequestData()).from(user);
        scheduler.submitHeavy(new CallProposal<>(call, (head, request) -> steps.decide(head), call::reply), 0);
        return call;
    }

    private void flood(int requests) {
        for (int i = 0; i < requests; i++) {
            scheduler.submitHeavy(request("flood", 10, 0), 0);
        }
    }

    private CallProposal<DeleteTopicsRequestData, DeleteTopicsResponseData> request(
            String user, double ms, int records) {
        return request(user, deletionOf(1), ms, records);
    }

    private CallProposal<DeleteTopicsRequestData, DeleteTopicsResponseData> request(
            String user, DeleteTopicsRequestData data, double ms, int records) {
        var call = new TestCall<>(Apis.DELETE_TOPICS, data).from(user);
        return new CallProposal<>(
                call,
                (head, request) -> {
                    decided.add(user);
                    clock.spendMs(ms);
                    return Decision.of(Collections.nCopies(records, new NoOpRecord()), new DeleteTopicsResponseData());
                },
                call::reply);
    }

    private static DeleteTopicsRequestData deletionOf(int topics) {
        var request = new DeleteTopicsRequestData();
        for (int i = 0; i < topics; i++) {
            request.topics().add(new DeleteTopicState().setName(Integer.toString(i)));
        }
        return request;
    }

    private static <R extends ApiMessage> TestCall<?, R> callOf(CallProposal<?, R> proposal) {
        return (TestCall<?, R>) proposal.call();
    }

    private static DeleteTopicsResponseData answerTo(CallProposal<?, DeleteTopicsResponseData> proposal) {
        return callOf(proposal).received();
    }

    private void takeTurns() {
        while (!turns.isEmpty()) {
            turns.remove().run();
        }
    }

    private void commit() {
        while (!uncommitted.isEmpty()) {
            uncommitted.remove().run();
        }
        worker.settle();
    }

    private void propose(Proposal<?> proposal) {
        turns.add(() -> decide(proposal));
    }

    private void proposeSmall(Proposal<?> proposal) {
        if (turns.isEmpty()) {
            decide(proposal);
        } else {
            propose(proposal);
        }
    }

    private <R> void decide(Proposal<R> proposal) {
        if (active) {
            step(proposal, proposal::decide);
        } else {
            proposal.fail(Errors.NOT_CONTROLLER, "Deposed");
        }
    }

    private <R> void step(Proposal<R> proposal, Decision.Rest<R> step) {
        try {
            Decision<R> decision = step.decide(new Head(MetadataImage.EMPTY, 0, 0, 0, 0));
            if (decision.rest() == null) {
                uncommitted.add(() -> proposal.complete(decision.reply(), 0));
            } else {
                turns.add(() -> step(proposal, decision.rest()));
            }
        } catch (ApiException e) {
            proposal.failWith(e);
        }
    }

    @Override
    public void execute(Runnable task) {
        turns.add(task);
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        timers.add(task);
        return () -> timers.remove(task);
    }
}
