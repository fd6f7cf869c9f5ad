package dev.quorate.controller.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.liveness.ListenerWatch.Loss;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.protocol.IdleConnection.Event;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListenerWatchTest {
    private final ManualTime time = new ManualTime();
    private final ScriptedListeners network = new ScriptedListeners();
    private final Lookups lookups = new Lookups(network, time);
    private int losses;
    private final ListenerWatch watch = watch(1);

    @Test
    void aDeathIsAnOrderlyCloseAndARefusalAtTheSameAddress() {
        answer(Event.ACCEPTED);
        network.addresses = List.of("10.9.9.9");
        answer(Event.CLOSED);
        assertThat(network.last().address).isEqualTo("10.0.0.1:9092");
        assertThat(watch.loss()).isNull();
        answer(Event.REFUSED);
        assertThat(watch.loss()).isEqualTo(new Loss(0, true, true));
        assertThat(losses).isOne();
        time.advance(ListenerWatch.LOSS_COUNTS_FOR_MS);
        assertThat(watch.loss()).isNull();
    }

    @Test
    void aDyingProcessMayAcceptOnceMore() {
        answer(Event.ACCEPTED, Event.CLOSED, Event.ACCEPTED, Event.BROKEN, Event.REFUSED);
        assertThat(watch.loss()).isEqualTo(new Loss(0, true, true));
    }

    @Test
    void aFirewallCannotCloseInOrder() {
        answer(Event.ACCEPTED, Event.CLOSED, Event.ACCEPTED);
        time.advance(2000);
        answer(Event.BROKEN, Event.REFUSED);
        assertThat(watch.loss()).isEqualTo(new Loss(2000, false, true));
    }

    @Test
    void aListenerThatNeverAcceptedIsNeverLostAndEveryAddressGetsItsTurn() {
        network.addresses = List.of("10.0.0.1", "::1");
        for (int attempt = 0; attempt < 20; attempt++) {
            answer(Event.REFUSED);
            awaitDial();
        }
        assertThat(losses).isZero();
        assertThat(time.monotonicMs()).isGreaterThan(120_000);
        assertThat(network.dialled)
                .extracting(each -> each.address)
                .containsOnly("10.0.0.1:9092", "10.0.0.1:9093", "::1:9092", "::1:9093");
    }

    @Test
    void onlyTheAddressThatWasLostTakesTheLossBack() {
        answer(Event.ACCEPTED, Event.CLOSED, Event.REFUSED);
        awaitDial();
        answer(Event.REFUSED);
        awaitDial();
        assertThat(network.last().address).endsWith(":9093");
        answer(Event.ACCEPTED);
        assertThat(watch.loss()).isNotNull();

        answer(Event.CLOSED, Event.REFUSED);
        awaitDial();
        answer(Event.REFUSED);
        awaitDial();
        answer(Event.ACCEPTED);
        assertThat(watch.loss()).isNull();
    }

    @Test
    void aRenewalReplacesTheHeldConnection() {
        answer(Event.ACCEPTED);
        var first = network.last();
        awaitDial();
        assertThat(time.monotonicMs())
                .isBetween(ListenerWatch.RENEWAL_MS - ListenerWatch.RENEWAL_SPREAD_MS, ListenerWatch.RENEWAL_MS);
        assertThat(first.closed).isFalse();
        answer(Event.ACCEPTED);
        assertThat(first.closed).isTrue();
    }

    @Test
    void aHostThatVanishesJustBeforeARenewalIsStillLost() {
        answer(Event.ACCEPTED);
        var held = network.last();
        awaitDial();
        answer(Event.UNANSWERED);
        time.advance(2000);
        assertThat(losses).isZero();
        held.tell(Event.BROKEN);
        answer(Event.UNANSWERED);
        assertThat(losses).isOne();
    }

    @Test
    void aFirewallThatStopsOnlyNewConnectionsDisarmsIt() {
        answer(Event.ACCEPTED);
        var held = network.last();
        for (int renewal = 0; renewal < 2; renewal++) {
            awaitDial();
            answer(Event.REFUSED);
        }
        assertThat(watch.isArmed()).isFalse();
        held.tell(Event.CLOSED);
        answer(Event.REFUSED);
        assertThat(losses).isZero();
    }

    @Test
    void aProxyThatHangsUpAtOnceIsNotHammered() {
        answer(Event.ACCEPTED);
        while (time.monotonicMs() < 60_000 && network.dialled.size() < 100) {
            network.last().tell(Event.CLOSED);
            if (network.last().closed) {
                awaitDial();
            }
            answer(Event.ACCEPTED);
        }
        assertThat(network.dialled).hasSizeLessThan(20);
        assertThat(losses).isZero();
    }

    @Test
    void twoMistakesSwitchItOffForAnHour() {
        for (int mistake = 0; mistake < 2; mistake++) {
            answer(Event.ACCEPTED, Event.BROKEN, Event.UNANSWERED);
            watch.update(broker(1, true));
            watch.update(broker(1, false));
        }
        answer(Event.ACCEPTED, Event.CLOSED, Event.REFUSED);
        assertThat(losses).isEqualTo(2);
        time.advance(ListenerWatch.MISTAKES_COUNT_FOR_MS);
        answer(Event.ACCEPTED);
        time.advance(2000);
        answer(Event.CLOSED, Event.REFUSED);
        assertThat(losses).isEqualTo(3);
    }

    @Test
    void aFencingForAnotherCauseIsNoMistake() {
        for (int fencing = 0; fencing < 3; fencing++) {
            answer(Event.ACCEPTED);
            watch.update(broker(1, true));
            watch.update(broker(1, false));
        }
        answer(Event.ACCEPTED);
        assertThat(watch.isArmed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsLeftOfAWatchOnABrokerThatIsFencedOrGone(boolean gone) {
        answer(Event.ACCEPTED);
        awaitDial();
        if (gone) {
            watch.close();
        } else {
            watch.update(broker(1, true));
        }
        time.advance(10 * ListenerWatch.RENEWAL_MS);
        assertThat(network.dialled).hasSize(2).allMatch(each -> each.closed);
    }

    @Test
    void aThousandBrokersAreNeitherLookedUpNorRenewedAllAtOnce() {
        answer(Event.ACCEPTED);
        network.lookups.clear();
        network.addresses = null;
        IntStream.rangeClosed(2, 1000).forEach(this::watch);
        assertThat(network.lookups).hasSize(Lookups.MOST_AT_ONCE);

        network.addresses = List.of("10.0.0.2");
        List.copyOf(network.lookups).forEach(lookup -> lookup.complete(List.of("10.0.0.2")));
        time.settle();
        assertThat(network.dialled).hasSize(1000);
        List.copyOf(network.dialled.subList(1, 1000)).forEach(each -> each.tell(Event.ACCEPTED));
        while (time.monotonicMs() < ListenerWatch.RENEWAL_MS) {
            int before = network.dialled.size();
            time.advance(100);
            assertThat(network.dialled.size() - before).isLessThan(30);
        }
        assertThat(network.dialled).hasSize(2000);
    }

    /** Each event goes to the connection that was dialled last. */
    private void answer(Event... events) {
        for (Event event : events) {
            time.settle();
            network.last().tell(event);
        }
    }

    private void awaitDial() {
        int before = network.dialled.size();
        for (long endMs = time.monotonicMs() + ListenerWatch.RENEWAL_MS;
                network.dialled.size() == before && time.monotonicMs() < endMs; ) {
            time.advance(10);
        }
        assertThat(network.dialled).hasSize(before + 1);
    }

    private ListenerWatch watch(int id) {
        return new ListenerWatch(broker(id, false), network, lookups, time, time, () -> losses++);
    }

    private static RegisterBrokerRecord broker(int id, boolean fenced) {
        List<Endpoint> endpoints =
                List.of(new Endpoint("A", "broker", 9092, (short) 0), new Endpoint("B", "broker", 9093, (short) 0));
        return new RegisterBrokerRecord(
                id, 7, new UUID(1, id), endpoints, List.of(), null, fenced, false, false, List.of(), null);
    }
}
