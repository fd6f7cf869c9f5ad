package dev.quorate.node.foundation.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FairQueueTest {
    private record Entry(String client, String id, long nanos) {}

    private final FairQueue<Entry> queue = new FairQueue<>();
    private final Map<String, Long> used = new HashMap<>();

    @Test
    void timeIsSharedEvenlyWhateverTheNumberAndTheCostOfRequests() {
        for (int i = 0; i < 1000; i++) {
            add(new Entry("many connections", "", 3000));
            add(new Entry("many ids", "id" + i, 1000));
        }
        add(new Entry("cheap", "", 500));
        add(new Entry("cheap", "", 500));
        add(new Entry("costly", "", 50_000));

        for (int i = 0; i < 50_000; i++) {
            add(serveNext());
        }

        assertThat(used)
                .hasSize(4)
                .allSatisfy((client, nanos) -> assertThat(nanos).isCloseTo(used.get("cheap"), withinPercentage(5)));
    }

    @Test
    void aNewcomerWaitsForOneTurnOfAFloodAtMost() {
        for (int i = 0; i < 1000; i++) {
            add(new Entry("flood", "", 3000));
        }
        for (int i = 0; i < 100; i++) {
            add(serveNext());
        }
        add(new Entry("newcomer", "", 10));

        assertThat(List.of(serveNext(), serveNext())).extracting(Entry::client).contains("newcomer");
    }

    @Test
    void timeAwayEarnsNothing() {
        add(new Entry("steady", "", 100));
        add(new Entry("steady", "", 100));
        add(new Entry("back", "", 100));
        for (int i = 0; i < 1000; i++) {
            Entry served = serveNext();
            if (served.client().equals("steady")) {
                add(served);
            }
        }
        used.clear();
        for (int i = 0; i < 100; i++) {
            add(new Entry("back", "", 100));
        }
        for (int i = 0; i < 100; i++) {
            add(serveNext());
        }

        assertThat(used.get("back")).isCloseTo(used.get("steady"), withinPercentage(10));
    }

    @Test
    void everNewNamesNeitherStarveADebtorNorPileUp() {
        add(new Entry("debtor", "", 10_000));
        add(new Entry("debtor", "", 10_000));
        add(new Entry("first", "", 100));
        for (int i = 0; i < 20_000; i++) {
            Entry served = serveNext();
            add(served.client().equals("debtor") ? served : new Entry("name" + i, "", 100));
            assertThat(queue.shares()).isLessThan(20);
        }

        assertThat(used.get("debtor")).isGreaterThan(20_000 * 100 / 10);
    }

    @Test
    void eachEntryComesOutOnceUnlessItWasWithdrawnAndNothingStays() {
        var random = new SplittableRandom(1);
        List<FairQueue<Entry>.Ticket> waiting = new ArrayList<>();
        List<FairQueue<Entry>.Ticket> running = new ArrayList<>();
        for (int step = 0; step < 50_000; step++) {
            int action = random.nextInt(7);
            if (action < 2) {
                waiting.add(add(new Entry("c" + random.nextInt(6), "i" + random.nextInt(3), 0)));
            } else if (action < 4 && !waiting.isEmpty()) {
                running.add(queue.poll());
                assertThat(waiting.remove(running.get(running.size() - 1))).isTrue();
            } else {
                var from = action == 4 && step % 3 == 0 ? waiting : running;
                if (!from.isEmpty()) {
                    from.remove(random.nextInt(from.size())).finish(random.nextInt(1000));
                }
            }
            assertThat(queue.isEmpty()).isEqualTo(waiting.isEmpty());
        }
        waiting.forEach(ticket -> ticket.finish(0));
        running.forEach(ticket -> ticket.finish(0));

        assertThat(queue.poll()).isNull();
        assertThat(queue.shares()).isZero();
    }

    private FairQueue<Entry>.Ticket add(Entry entry) {
        return queue.add(List.of(entry.client(), entry.id()), entry);
    }

    private Entry serveNext() {
        FairQueue<Entry>.Ticket next = queue.poll();
        next.finish(next.item().nanos());
        used.merge(next.item().client(), next.item().nanos(), Long::sum);
        return next.item();
    }
}
