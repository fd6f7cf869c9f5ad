package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.RemoveAccessControlEntryRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The image's indexes, counters and comparisons, each against the plain list of its records. */
class MetadataImageTest {
    @Property(tries = 25, seed = "1")
    void anImageNeverChangesAndDoesNotDependOnHowItWasBuilt(@ForAll Random random) {
        RandomHistory history = new RandomHistory(random);
        Replay replay = new Replay(MetadataImage.EMPTY);
        MetadataImage oneByOne = MetadataImage.EMPTY;
        List<MetadataImage> images = new ArrayList<>();
        List<List<MetadataRecord>> contents = new ArrayList<>();
        for (int round = 0; round < 15; round++) {
            for (MetadataRecord record : Images.advance(replay, history, random.nextInt(40))) {
                oneByOne = oneByOne.apply(record);
            }
            images.add(replay.visible());
            contents.add(Images.records(oneByOne));
            assertThat(MetadataImage.EMPTY.apply(contents.get(round)))
                    .isEqualTo(oneByOne)
                    .hasSameHashCodeAs(oneByOne);
        }
        assertThat(images.stream().map(Images::records).toList()).isEqualTo(contents);
    }

    @Property(tries = 100, seed = "2")
    void changesAreExactlyTheRecordsThatDiffer(@ForAll Random random) {
        RandomHistory history = new RandomHistory(random);
        MetadataImage older = Images.after(history, 150);
        Replay replay = new Replay(random.nextBoolean() ? older : MetadataImage.EMPTY.apply(Images.records(older)));
        Images.advance(replay, history, random.nextInt(random.nextBoolean() ? 3 : 40));
        MetadataImage newer = replay.visible();

        ImageChanges changes = ImageChanges.between(older, newer);
        List<Change<? extends MetadataRecord>> all = new ArrayList<>();
        List.of(
                        changes.features(),
                        changes.brokers(),
                        changes.controllers(),
                        changes.configs(),
                        changes.quotas(),
                        changes.acls(),
                        changes.scram(),
                        changes.tokens())
                .forEach(all::addAll);
        for (Change<Topic> topic : changes.topics()) {
            Change.report(recordOf(topic.before()), recordOf(topic.after()), all::add);
            ImageChanges.forEachPartition(topic, all::add);
        }

        assertThat(all.stream().<MetadataRecord>map(Change::before).filter(Objects::nonNull))
                .containsExactlyInAnyOrderElementsOf(onlyIn(older, newer));
        assertThat(all.stream().<MetadataRecord>map(Change::after).filter(Objects::nonNull))
                .containsExactlyInAnyOrderElementsOf(onlyIn(newer, older));
        assertThat(older.equals(newer)).isEqualTo(Images.records(older).equals(Images.records(newer)));
    }

    @Property(tries = 40, seed = "3")
    void countersAndScansAgreeWithThePartitions(@ForAll Random random) {
        Topics topics = Images.after(new RandomHistory(random), 200).topics();
        List<PartitionRecord> all = new ArrayList<>();
        topics.all().forEach(topic -> topic.forEachPartition(all::add));

        assertThat(topics.partitionCount())
                .isEqualTo(all.size())
                .isEqualTo(topics.all().stream().mapToInt(Topic::partitionCount).sum());
        assertScan(
                all,
                topics::forEachUnderReplicated,
                topics.underReplicatedCount(),
                p -> p.isr().length < p.replicas().length - p.addingReplicas().length);
        assertScan(all, inSteps(PartitionScan.leaderless(), topics), topics.leaderlessCount(), p -> p.leader() == -1);
        assertScan(
                all,
                inSteps(PartitionScan.imbalanced(), topics),
                topics.imbalancedCount(),
                p -> p.leader() != p.replicas()[0]);
        assertScan(
                all,
                topics::forEachReassigning,
                topics.reassigningCount(),
                p -> p.addingReplicas().length + p.removingReplicas().length > 0);
        assertThat(all)
                .filteredOn(p -> p.eligibleLeaderReplicas().length + p.lastKnownElr().length > 0)
                .hasSize(topics.counts.withElr);
        List<String> unsettled = new ArrayList<>();
        topics.unsettled.forEachName(unsettled::add);
        assertThat(unsettled)
                .containsExactlyElementsOf(all.stream()
                        .filter(p -> p.leader() == -1 || Partitions.isReassigning(p) || Partitions.hasElr(p))
                        .map(p -> topics.byId(p.topicId()).name())
                        .distinct()
                        .toList());
        IntStream.range(0, RandomHistory.BROKERS).forEach(broker -> {
            BrokerLoad load = topics.load(broker);
            assertScan(
                    all,
                    visitor -> topics.forEachOnBroker(broker, visitor),
                    load.replicas(),
                    p -> Ints.indexOf(p.replicas(), broker) >= 0);
            assertThat(all).filteredOn(p -> p.leader() == broker).hasSize(load.leaders());
            assertThat(all).filteredOn(p -> p.replicas()[0] == broker).hasSize(load.preferred());
        });
        all.forEach(partition -> assertAccessorsAgree(topics.byId(partition.topicId()), partition));
    }

    @Property(tries = 60, seed = "4")
    void theAclIndexAgreesWithTheAcls(@ForAll Random random) {
        Acls acls = Images.after(new RandomHistory(random), 300).acls();
        acls.all().stream()
                .collect(Collectors.groupingBy(entry -> entry.acl().principal()))
                .forEach((principal, own) ->
                        assertThat(acls.ofPrincipal(principal)).containsExactlyElementsOf(own));
        for (String name : List.of("", "a", "ab", "abcd", "Aa", "b", "*", "*x")) {
            List<Acl> covering = new ArrayList<>();
            acls.forEachCovering((byte) 2, name, pattern -> pattern.forEach(entry -> covering.add(entry.acl())));
            assertThat(covering)
                    .containsExactlyInAnyOrderElementsOf(acls.all().stream()
                            .map(AccessControlEntryRecord::acl)
                            .distinct()
                            .filter(acl -> acl.patternType() == Acl.PREFIXED
                                    ? name.startsWith(acl.resourceName())
                                    : List.of(name, "*").contains(acl.resourceName()))
                            .toList());
        }
        assertThat(acls.all())
                .allSatisfy(entry -> assertThat(acls.find(entry.acl()).acl()).isEqualTo(entry.acl()));
    }

    @Test
    void namesThatDifferOnlyInDotsAndUnderscoresCollide() {
        UUID dotted = new UUID(1, 1);
        MetadataImage image = MetadataImage.EMPTY.apply(List.of(
                new TopicRecord("a.b_c", dotted),
                new TopicRecord("a_b.c", new UUID(1, 2)),
                new TopicRecord("x_y", new UUID(1, 3))));

        assertThat(image.topics().collidingWith("a_b_c").name()).isEqualTo("a.b_c");
        assertThat(image.topics().collidingWith("a.b_c").name()).isEqualTo("a_b.c");
        assertThat(image.topics().collidingWith("x.y").name()).isEqualTo("x_y");
        assertThat(image.topics().collidingWith("x_y")).isNull();
        Topics rest = image.apply(new RemoveTopicRecord(dotted)).topics();
        assertThat(rest.collidingWith("a.b.c").name()).isEqualTo("a_b.c");
        assertThat(rest.collidingWith("a_b.c")).isNull();
    }

    @Test
    void aChainOfPrefixesDoesNotExhaustTheStack() {
        Replay replay = new Replay(MetadataImage.EMPTY);
        for (int length = 12_000; length > 0; length--) {
            replay.apply(new AccessControlEntryRecord(
                    new UUID(1, length),
                    new Acl((byte) 2, "a".repeat(length), Acl.PREFIXED, "User:a", "*", (byte) 3, (byte) 3)));
        }
        replay.apply(new RemoveAccessControlEntryRecord(new UUID(1, 12_000)));

        List<PatternAcls> covering = new ArrayList<>();
        replay.visible().acls().forEachCovering((byte) 2, "a".repeat(13_000), covering::add);
        assertThat(covering.size()).isEqualTo(11_999);
    }

    private static Consumer<PartitionVisitor> inSteps(PartitionScan scan, Topics topics) {
        return visitor -> {
            for (boolean finished = false; !finished; ) {
                finished = scan.step(topics, visitor);
            }
        };
    }

    private static void assertScan(
            List<PartitionRecord> all,
            Consumer<PartitionVisitor> scan,
            int count,
            Predicate<PartitionRecord> expected) {
        List<PartitionRecord> found = new ArrayList<>();
        scan.accept((topic, partition) -> found.add(topic.partition(partition)));
        assertThat(found).hasSize(count).isEqualTo(all.stream().filter(expected).toList());
    }

    private static void assertAccessorsAgree(Topic topic, PartitionRecord expected) {
        int p = expected.partitionId();
        assertThat(new int[] {topic.leader(p), topic.leaderEpoch(p), topic.partitionEpoch(p), topic.preferredReplica(p)
                })
                .containsExactly(
                        expected.leader(), expected.leaderEpoch(), expected.partitionEpoch(), expected.replicas()[0]);
        assertThat(IntStream.range(0, topic.replicaCount(p))
                        .map(i -> topic.replica(p, i))
                        .toArray())
                .isEqualTo(expected.replicas());
        assertThat(IntStream.range(0, topic.replicaCount(p))
                        .mapToObj(i -> topic.directory(p, i))
                        .toList())
                .isEqualTo(expected.directories());
        assertThat(IntStream.range(0, topic.isrSize(p))
                        .map(i -> topic.isrMember(p, i))
                        .toArray())
                .isEqualTo(expected.isr());
        assertThat(IntStream.range(0, RandomHistory.BROKERS)
                        .filter(broker -> topic.isrContains(p, broker))
                        .toArray())
                .containsExactlyInAnyOrder(expected.isr());
        assertThat(List.of(-1, 5, 65, 5000, Integer.MAX_VALUE)).noneMatch(topic::hasPartition);
    }

    private static TopicRecord recordOf(Topic topic) {
        return topic == null ? null : new TopicRecord(topic.name(), topic.id());
    }

    private static List<MetadataRecord> onlyIn(MetadataImage image, MetadataImage other) {
        List<MetadataRecord> records = Images.records(image);
        records.removeAll(Images.records(other));
        records.removeIf(ProducerIdsRecord.class::isInstance);
        return records;
    }
}
