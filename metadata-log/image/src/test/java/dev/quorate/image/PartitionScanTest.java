package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.RemoveTopicRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionScanTest {
    @ParameterizedTest
    @CsvSource({"9000, 1", "300, 70", "2, 20000"})
    void meetsEachLastingPartitionOnceWhileTopicsComeAndGo(int topics, int partitionsEach) {
        MetadataImage start = Images.withTopics(topics, partitionsEach);
        MetadataImage image = start;
        PartitionScan scan = PartitionScan.ledBy(leader -> true);
        Set<String> met = new HashSet<>();
        List<Topic> inStep = new ArrayList<>();
        int steps = 0;
        for (boolean finished = false; !finished; steps++) {
            inStep.clear();
            finished = scan.step(image.topics(), (topic, partition) -> {
                assertThat(met.add(topic.name() + "/" + partition)).isTrue();
                inStep.add(topic);
            });
            assertThat(inStep.size()).isLessThan(PartitionScan.VISITS_PER_STEP + PartitionTree.FAN_OUT);
            var replay = new Replay(image);
            if (steps % 2 == 1 && !inStep.isEmpty()) {
                replay.apply(new RemoveTopicRecord(inStep.get(inStep.size() - 1).id()));
            }
            for (int i = 0; i < 50; i++) {
                Images.addTopic(replay, "new-" + steps + "-" + i, new UUID(steps, i), 1);
            }
            image = replay.visible();
        }

        assertThat(steps).isGreaterThan(2);
        for (Topic topic : image.topics().all()) {
            if (start.topics().byName(topic.name()) != null) {
                topic.forEachPartition(
                        partition -> assertThat(met.contains(topic.name() + "/" + partition.partitionId()))
                                .isTrue());
            }
        }
    }

    @Test
    void resumesWhereAKeyWouldBe() {
        Trie<String, String> all = Trie.keyedBy(name -> name);
        for (int i = 0; i < 300; i++) {
            // "Aa" and "BB" have the same hash code.
            all = all.with("Aa" + i, new EditToken()).with("BB" + i, new EditToken());
        }
        List<String> order = List.copyOf(all);
        for (int i = 0; i < order.size(); i++) {
            List<String> rest = new ArrayList<>();
            all.without(order.get(i), new EditToken()).visitFrom(order.get(i), rest::add);
            assertThat(rest).isEqualTo(order.subList(i + 1, order.size()));
        }
    }
}
