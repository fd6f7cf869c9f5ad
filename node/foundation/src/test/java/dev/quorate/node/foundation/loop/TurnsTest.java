package dev.quorate.node.foundation.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.settings.SettingsException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TurnsTest {

    private final SteppedClock clock = new SteppedClock();
    private final List<String> log = new ArrayList<>();
    private final Turns turns = new Turns("the loop", clock, log::add);

    @Test
    void theLongestTurnIsShownForAtLeastAMinute() {
        clock.spendMs(59_000);
        turn(40);
        turn(5);
        clock.spendMs(60_000);
        turn(7);
        assertThat(turns.longestRecentMs()).isEqualTo(40);

        clock.spendMs(60_000);
        assertThat(turns.longestRecentMs()).isEqualTo(7);
        assertThat(turns.longestEverMs()).isEqualTo(40);
        assertThat(log).isEmpty();
    }

    @Test
    void aTurnThatHasNotEndedCountsWithItsParts() {
        turns.begin((Runnable) () -> {});
        turn(30);
        clock.spendMs(5000);

        assertThat(turns.longestRecentMs()).isEqualTo(5030);
    }

    @Test
    void slowTurnsAreLoggedWithWhatRanButNotTooOften() {
        turns.begin((Runnable) () -> {});
        turns.describe("a request from User:a\nb");
        clock.spendMs(250);
        turns.end();
        turn(300);
        turn(300);
        clock.spendMs(10_000);
        turn(120);

        assertThat(log)
                .containsExactly(
                        "A turn of the loop took 250 ms, for " + SettingsException.oneLine("a request from User:a\nb")
                                + ".",
                        "A turn of the loop took 120 ms, for a task of TurnsTest. Slow turns since the last such line: 2.");
        assertThat(log.get(0)).doesNotContain("\n");
        assertThat(turns.slowTurns()).isEqualTo(4);
    }

    private void turn(int ms) {
        turns.begin((Runnable) () -> {});
        clock.spendMs(ms);
        turns.end();
    }
}
