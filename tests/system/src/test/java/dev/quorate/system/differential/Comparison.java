package dev.quorate.system.differential;

import static org.assertj.core.api.Assertions.fail;

import dev.quorate.harness.Await;
import dev.quorate.harness.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.metadata.BrokerRegistration;

/** Sends the same requests to a stock controller and to ours, and compares replies and states after each. */
final class Comparison implements AutoCloseable {
    /** How often one API's requests were accepted whole, and how often refused at least in part. */
    record Tally(int successes, int failures) {
        Tally plus(Tally other) {
            return new Tally(successes + other.successes, failures + other.failures);
        }
    }

    private static final int REQUESTS_PER_SILENCE = 80;

    private final long seed;
    private final SplittableRandom seeds;
    private final Contestant kafka;
    private final Contestant quorate;
    private final State kafkaState = new State();
    private final State quorateState = new State();
    private final KnownDifferences known = new KnownDifferences();
    private final Map<ApiMessageType, Tally> tallies = new EnumMap<>(ApiMessageType.class);
    private final Map<String, String> differingReplies = new TreeMap<>();
    private int sent;

    Comparison(long seed, String release) {
        this.seed = seed;
        seeds = new SplittableRandom(seed);
        kafka = new Contestant(Kind.KAFKA, release);
        quorate = new Contestant(Kind.QUORATE, release);
    }

    Map<ApiMessageType, Tally> run(int requests) {
        quorate.awaitBootstrap();
        kafka.awaitBootstrap();
        compareStates("bootstrap");
        for (int drawn = 0; drawn < requests; ) {
            long stepSeed = seeds.nextLong();
            double progress = (double) drawn / requests;
            Function<MetadataImage, Step> maker = image -> Workload.next(new Draw(stepSeed, image, progress));
            if (!known.rulesOut(maker.apply(kafka.image()).request(), kafka.image())) {
                exchange(maker);
                if (++drawn % REQUESTS_PER_SILENCE == 0) {
                    silenceSomeBrokers();
                }
            }
        }
        if (!differingReplies.isEmpty()) {
            fail("Replies differ. " + report());
        }
        return tallies;
    }

    @Override
    public void close() {
        try (kafka;
                quorate) {
            System.out.println("Compared " + sent + " requests with seed " + seed);
        }
    }

    private void exchange(Function<MetadataImage, Step> maker) {
        MetadataImage before = kafka.image();
        int epoch = kafka.log().leaderEpoch();
        Step step = maker.apply(before);
        if (!(step.request() instanceof BrokerHeartbeatRequestData
                || step.request() instanceof AlterPartitionRequestData)) {
            // Those two are the commonest by far, and read none of Kafka's caches.
            kafka.awaitPublished();
        }
        kafka.send(step);
        quorate.send(maker.apply(quorate.image()));
        Reply actual = quorate.receive(step);
        quorate.catchUp();
        Reply expected = kafka.receive(step);
        kafka.catchUp();
        sent++;

        Supplier<String> account =
                () -> "request " + sent + " at " + before.features().metadataVersionOrThrow() + ": " + step
                        + "\n  Kafka:   " + expected.near(actual) + "\n  Quorate: " + actual.near(expected);
        if (!expected.equals(actual) && !KnownDifferences.excuses(expected, actual)) {
            // One example of each kind, and the run goes on for as long as the states agree.
            differingReplies.computeIfAbsent(
                    step.api() + " " + expected.errors() + " " + actual.errors(), kind -> account.get());
        }
        if (kafka.log().leaderEpoch() != epoch) {
            fail("Kafka resigned after " + account.get() + "\n" + report());
        }
        tallies.merge(step.api(), actual.succeeded() ? new Tally(1, 0) : new Tally(0, 1), Tally::plus);
        known.observe(step, expected, before, kafka.image());
        if (!dropSpoiltTopics()) {
            compareStates(account);
        }
        BrokerRegistration forgotten =
                KnownDifferences.brokerWithForgottenOffset(step.request(), before, kafka.image());
        if (forgotten != null) {
            sendSteadyHeartbeat(forgotten.id());
        }
    }

    private boolean dropSpoiltTopics() {
        List<String> spoilt = KnownDifferences.spoiltTopics(kafka.image());
        if (!spoilt.isEmpty()) {
            exchange(image -> new Step(
                    new DeleteTopicsRequestData().setTopicNames(spoilt).setTimeoutMs(60_000), (short) 5, null));
        }
        return !spoilt.isEmpty();
    }

    /** Ends the sessions of the fenced brokers and, now and then, that of one live broker. */
    private void silenceSomeBrokers() {
        List<Integer> brokers = known.brokersWithSession();
        int victim = brokers.isEmpty() || seeds.nextInt(4) > 0 ? -1 : brokers.get(seeds.nextInt(brokers.size()));
        Predicate<Integer> fenced = id -> kafka.image().cluster().broker(id).fenced();
        List<Integer> silent =
                brokers.stream().filter(fenced.or(id -> id == victim)).toList();
        for (int id : brokers) {
            if (fenced.test(id)) {
                // Kafka fences such a broker again when its session ends. Asking to stop does that on both.
                exchange(image -> Step.direct(
                        BrokerRequests.steady(image.cluster().broker(id)).setWantShutDown(true)));
            } else {
                sendSteadyHeartbeat(id);
            }
        }
        jumpBoth();
        brokers.stream().filter(id -> !silent.contains(id)).forEach(this::sendSteadyHeartbeat);
        kafka.log().fenceRecords().clear();
        jumpBoth();
        for (Contestant each : List.of(kafka, quorate)) {
            Await.that("the silent brokers are fenced")
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .until(() -> {
                        // Kafka looks at its clock only when a request wakes it.
                        Step wake = Step.direct(new ListPartitionReassignmentsRequestData());
                        each.send(wake);
                        each.receive(wake);
                        each.catchUp();
                        // Kafka's repeated fencings must be over too, or they would race with the next requests.
                        return kafka.log().fenceRecords().containsAll(silent)
                                && silent.stream()
                                        .allMatch(id -> each.image()
                                                .cluster()
                                                .broker(id)
                                                .fenced());
                    });
        }
        silent.forEach(known::sessionEnded);
        if (!dropSpoiltTopics()) {
            compareStates("the silence of brokers " + silent + " after request " + sent);
        }
    }

    /** Two jumps outlast a session, and one does not. */
    private void jumpBoth() {
        kafka.jump(Contestant.SESSION_MS * 6 / 10);
        quorate.jump(Contestant.SESSION_MS * 6 / 10);
    }

    private void sendSteadyHeartbeat(int broker) {
        exchange(image -> Step.direct(BrokerRequests.steady(image.cluster().broker(broker))));
    }

    private void compareStates(String occasion) {
        compareStates(() -> occasion);
    }

    private void compareStates(Supplier<String> occasion) {
        List<String> expected = new ArrayList<>(kafkaState.lines(kafka.image()));
        List<String> actual = new ArrayList<>(quorateState.lines(quorate.image()));
        expected.addAll(kafka.log().takeElrClearings());
        actual.addAll(quorate.log().takeElrClearings());
        Map<String, Short> ourVersions = quorate.log().takeRecordVersions();
        kafka.log().takeRecordVersions().forEach((type, version) -> {
            // A registration change's version follows its content, and Kafka writes some that change nothing.
            if (ourVersions.containsKey(type) && !type.equals("BrokerRegistrationChangeRecord")) {
                expected.add(type + " written at version " + version);
                actual.add(type + " written at version " + ourVersions.get(type));
            }
        });
        if (!expected.equals(actual)) {
            fail("States differ after " + occasion.get() + "\nOnly Kafka has:\n  " + surplus(expected, actual)
                    + "\nOnly Quorate has:\n  " + surplus(actual, expected) + "\n" + report());
        }
    }

    private static String surplus(List<String> lines, List<String> others) {
        List<String> rest = new ArrayList<>(lines);
        others.forEach(rest::remove);
        return String.join("\n  ", rest);
    }

    private String report() {
        return "Seed " + seed + ". The controllers' output is in " + kafka.output() + " and " + quorate.output() + ".\n"
                + String.join("\n", differingReplies.values());
    }
}
