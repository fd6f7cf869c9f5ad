package dev.quorate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class RegisterHistoryTest {
    private final RegisterHistory history = new RegisterHistory();

    @Test
    void lostWriteIsNamed() {
        history.beginWrite("r", "a").acknowledged();
        history.beginWrite("r", "b").acknowledged();
        history.beginRead("r").returned("a");
        assertThat(history.violations()).containsExactly("r returned 'a' after 'b' had replaced it");
    }

    @Test
    void unansweredWriteMayTakeEffectLateButNotBeTakenBack() {
        history.beginWrite("r", "late");
        history.beginWrite("r", "b").acknowledged();
        history.beginRead("r").returned("late");
        assertThat(history.violations()).isEmpty();
        history.beginRead("r").returned("b");
        assertThat(history.violations()).isNotEmpty();
    }

    @Test
    void cacheMayBeStaleButNotInventive() {
        history.beginWrite("r", "a").acknowledged();
        history.beginRead("r").returnedFromCache(RegisterHistory.UNSET);
        assertThat(history.violations()).isEmpty();
        history.beginRead("r").returnedFromCache("z");
        assertThat(history.violations()).hasSize(1);
    }

    @Test
    void agreesWithASearchOfEveryOrder() {
        var random = new SplittableRandom(1);
        int linearizable = 0;
        for (int i = 0; i < 5000; i++) {
            var recorded = new RegisterHistory();
            List<Operation> operations = randomOperations(random, recorded);
            boolean expected = hasLegalOrder(operations, RegisterHistory.UNSET);
            assertThat(recorded.violations().isEmpty()).as("%s", operations).isEqualTo(expected);
            linearizable += expected ? 1 : 0;
        }
        assertThat(linearizable).isBetween(1000, 4000);
    }

    private record Operation(boolean writes, String value, int start, int end) {}

    private static List<Operation> randomOperations(RandomGenerator random, RegisterHistory recorded) {
        List<Operation> done = new ArrayList<>();
        List<IntConsumer> open = new ArrayList<>();
        List<String> values = new ArrayList<>(List.of(RegisterHistory.UNSET));
        for (int time = 0; time < 14 || !open.isEmpty(); time++) {
            int start = time;
            if (time >= 14 || (!open.isEmpty() && random.nextBoolean())) {
                open.remove(random.nextInt(open.size())).accept(time);
            } else if (random.nextBoolean()) {
                String value = "v" + time;
                values.add(value);
                var write = recorded.beginWrite("r", value);
                open.add(end -> {
                    boolean answered = random.nextInt(4) > 0;
                    if (answered) {
                        write.acknowledged();
                    }
                    done.add(new Operation(true, value, start, answered ? end : Integer.MAX_VALUE));
                });
            } else {
                var read = recorded.beginRead("r");
                open.add(end -> {
                    String value = values.get(random.nextInt(Math.max(0, values.size() - 3), values.size()));
                    read.returned(value);
                    done.add(new Operation(false, value, start, end));
                });
            }
        }
        return done;
    }

    private static boolean hasLegalOrder(List<Operation> remaining, String state) {
        for (Operation next : remaining) {
            if ((next.writes() || next.value().equals(state))
                    && remaining.stream().noneMatch(other -> other.end() < next.start())) {
                List<Operation> rest = new ArrayList<>(remaining);
                rest.remove(next);
                if (hasLegalOrder(rest, next.value())) {
                    return true;
                }
            }
        }
        return remaining.isEmpty();
    }
}
