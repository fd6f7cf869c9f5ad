package dev.quorate.controller.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.broker.Contact;
import dev.quorate.controller.broker.Contact.Link;
import dev.quorate.controller.liveness.FailureDetector.Evidence;
import dev.quorate.controller.liveness.ListenerWatch.Loss;
import dev.quorate.image.record.FenceCause;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailureDetectorTest {
    private static final long NOW = 100_000;
    private static final long LONG_AGO = NOW - FailureDetector.SILENCE_MS;
    private static final long NEVER = -1;
    private static final Loss DEATH = new Loss(NOW, /* closedInOrder= */ true, /* refused= */ true);
    private static final Loss REJECTION = new Loss(NOW, /* closedInOrder= */ false, /* refused= */ true);
    private static final Loss NO_ANSWER = new Loss(NOW, /* closedInOrder= */ false, /* refused= */ false);

    private record Verdict(long afterMs, Map<Integer, FenceCause> dead) {}

    @Test
    void aDeadProcessIsFencedAtOnceEvenByALeaderThatItNeverReached() {
        for (Link link : List.of(Link.CLOSED, Link.NONE)) {
            assertThat(verdict(lost(1, DEATH, link, NOW), live(2), live(3)))
                    .isEqualTo(new Verdict(FailureDetector.SHORTEST_GATHERING_MS, Map.of(1, FenceCause.PROCESS_DIED)));
        }
    }

    @Test
    void aLossNeedsAMajorityThatIncludesTheLeader() {
        var gone = new Contact(Link.CLOSED, LONG_AGO);
        assertThat(verdict(new Evidence(1, gone, false, DEATH, false), live(2), live(3))
                        .dead())
                .isEmpty();
        assertThat(verdict(new Evidence(1, gone, true, null, true), live(2), live(3))
                        .dead())
                .isEmpty();
    }

    @Test
    void aBrokerThatIsHeardIsNotFencedWhateverBecomesOfItsListener() {
        for (Loss loss : List.of(DEATH, REJECTION, NO_ANSWER)) {
            assertThat(verdict(lost(1, loss, Link.OPEN, Long.MAX_VALUE), live(2), live(3))
                            .dead())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void withoutAnOrderlyCloseItTakesASecondOfSilence(Link link) {
        for (Loss loss : List.of(REJECTION, NO_ANSWER)) {
            assertThat(verdict(lost(1, loss, link, NOW), live(2), live(3)))
                    .isEqualTo(new Verdict(
                            FailureDetector.SILENCE_MS + FailureDetector.SHORTEST_GATHERING_MS,
                            Map.of(1, FenceCause.UNREACHABLE)));
        }
    }

    @Test
    void aHostThatGoesRightAfterItsProcessNeedsNoSilence() {
        var loss = new Loss(NOW, /* closedInOrder= */ true, /* refused= */ false);
        assertThat(verdict(lost(1, loss, Link.CLOSED, NOW), live(2), live(3)))
                .isEqualTo(new Verdict(FailureDetector.SHORTEST_GATHERING_MS, Map.of(1, FenceCause.UNREACHABLE)));
    }

    @Test
    void theSilenceOfMostBrokersIsNoEvidenceButTheirDeathIs() {
        assertThat(verdict(lost(1, NO_ANSWER, Link.OPEN, LONG_AGO), lost(2, NO_ANSWER, Link.OPEN, LONG_AGO), live(3))
                        .dead())
                .isEmpty();
        assertThat(verdict(lost(1, DEATH, Link.CLOSED, NOW), lost(2, DEATH, Link.CLOSED, NOW), live(3))
                        .dead())
                .containsOnlyKeys(1, 2);
    }

    @Test
    void aBrokerInDoubtDelaysTheOthersOnlyForAWhile() {
        var paused = new Evidence(2, new Contact(Link.OPEN, LONG_AGO), true, null, false);
        assertThat(verdict(lost(1, DEATH, Link.CLOSED, NOW), paused, live(3), live(4)))
                .isEqualTo(new Verdict(FailureDetector.GATHERING_FOR_DEATHS_MS, Map.of(1, FenceCause.PROCESS_DIED)));
        assertThat(verdict(lost(1, NO_ANSWER, Link.OPEN, LONG_AGO), paused, live(3), live(4)))
                .isEqualTo(new Verdict(FailureDetector.GATHERING_FOR_SILENCE_MS, Map.of(1, FenceCause.UNREACHABLE)));
    }

    @Test
    void aSuspicionThatPassesDoesNotShortenTheNextWait() {
        var detector = new FailureDetector();
        List<Evidence> dead = List.of(lost(1, DEATH, Link.CLOSED, NOW), live(2));
        detector.judge(dead, NOW);
        detector.judge(List.of(live(1), live(2)), NOW + 10);
        assertThat(detector.judge(dead, NOW + 500)).isEmpty();
    }

    private static Verdict verdict(Evidence... brokers) {
        var detector = new FailureDetector();
        for (long afterMs = 0; afterMs < ListenerWatch.LOSS_COUNTS_FOR_MS; afterMs += 10) {
            Map<Integer, FenceCause> dead = detector.judge(List.of(brokers), NOW + afterMs);
            if (!dead.isEmpty()) {
                return new Verdict(afterMs, dead);
            }
        }
        return new Verdict(NEVER, Map.of());
    }

    private static Evidence lost(int id, Loss loss, Link link, long lastHeardMs) {
        return new Evidence(id, new Contact(link, lastHeardMs), false, loss, true);
    }

    private static Evidence live(int id) {
        return new Evidence(id, new Contact(Link.OPEN, Long.MAX_VALUE), true, null, false);
    }
}
