package dev.quorate.system.chaos;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import dev.quorate.simulation.RegisterHistory;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;

/** Clients that write and read a few registers, which are topic configs, and create topics. Each sticks to one node. */
final class Clients implements AutoCloseable {
    private static final List<String> REGISTERS = List.of("register-0", "register-1", "register-2");
    private static final String KEY = "retention.ms";
    private static final int CLIENTS = 6;
    private static final int NOT_LEADER = -1;

    final RegisterHistory history = new RegisterHistory();
    final Set<String> createdTopics = ConcurrentHashMap.newKeySet();
    final AtomicLong writes = new AtomicLong();
    final AtomicLong leaderReads = new AtomicLong();
    final AtomicLong cacheReads = new AtomicLong();

    private final Cluster cluster;
    private final AtomicLong lastValue = new AtomicLong();
    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    private final List<CompletableFuture<Void>> running = new ArrayList<>();
    private volatile boolean stopped;

    Clients(Cluster cluster) {
        this.cluster = cluster;
        ControllerClient client = cluster.client();
        for (String register : REGISTERS) {
            client.createTopic(register, 1, 1);
            RegisterHistory.Write first = history.beginWrite(register, "0");
            client.setTopicConfig(register, KEY, "0");
            first.acknowledged();
        }
        for (int i = 0; i < CLIENTS; i++) {
            running.add(CompletableFuture.runAsync(this::visitNodes, threads));
        }
    }

    private void visitNodes() {
        while (!stopped) {
            ClusterNode node = any(cluster.nodes());
            // Long enough for a paused node to wake up and answer what it was asked before.
            try (Wire wire = node.connect().timeout(Duration.ofSeconds(10))) {
                boolean leads = node.role() == ClusterNode.Role.CONTROLLER;
                while (leads && !stopped) {
                    leads = act(wire);
                    rest();
                }
                read(wire, false);
            } catch (UncheckedIOException down) {
                rest();
            }
            rest();
        }
    }

    /** Returns whether the node still seems to lead. */
    private boolean act(Wire wire) {
        int choice = ThreadLocalRandom.current().nextInt(20);
        if (choice == 0) {
            String name = "topic-" + lastValue.incrementAndGet();
            var response = wire.call(Requests.createTopics(List.of(name), 1, 1), CreateTopicsResponseData.class);
            return response.topics().find(name).errorCode() == 0 && createdTopics.add(name);
        }
        return choice < 10 ? write(wire) : read(wire, true);
    }

    private boolean write(Wire wire) {
        String register = any(REGISTERS);
        String value = Long.toString(lastValue.incrementAndGet());
        RegisterHistory.Write write = history.beginWrite(register, value);
        var response =
                wire.call(Requests.setTopicConfig(register, KEY, value), IncrementalAlterConfigsResponseData.class);
        if (response.responses().get(0).errorCode() != 0) {
            return false;
        }
        write.acknowledged();
        writes.incrementAndGet();
        return true;
    }

    /** An answer must be current if the node claimed to lead one epoch both before and after it, rightly or not. */
    private boolean read(Wire wire, boolean ofLeader) {
        String register = any(REGISTERS);
        int epoch = ofLeader ? claimedEpoch(wire) : NOT_LEADER;
        RegisterHistory.Read read = history.beginRead(register);
        var result = wire.call(Requests.describeTopicConfig(List.of(register), KEY), DescribeConfigsResponseData.class)
                .results()
                .get(0);
        if (result.errorCode() != 0) {
            return false;
        }
        var config = result.configs().get(0);
        String value = config.configSource() == 1 ? config.value() : RegisterHistory.UNSET;
        if (epoch != NOT_LEADER && claimedEpoch(wire) == epoch) {
            read.returned(value);
            leaderReads.incrementAndGet();
            return true;
        }
        read.returnedFromCache(value);
        cacheReads.incrementAndGet();
        return false;
    }

    private static int claimedEpoch(Wire wire) {
        var response = wire.call(Requests.describeQuorum(), DescribeQuorumResponseData.class);
        var partition = response.topics().get(0).partitions().get(0);
        return partition.errorCode() == 0 ? partition.leaderEpoch() : NOT_LEADER;
    }

    private static void rest() {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(40_000_000));
    }

    private static <T> T any(List<T> choices) {
        return choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdown();
        running.forEach(CompletableFuture::join);
    }
}
