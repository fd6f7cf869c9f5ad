package dev.quorate.simulation;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.simulation.Coverage.Event;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a few configs, straight on the controllers. It stays with a node for as long as that serves it, as
 * a real client does, and so is still there when the node has been deposed.
 */
final class RegisterClient {
    static final List<String> REGISTERS = List.of("r1", "r2");

    /** A resource that needs no broker and a key that takes any text. */
    private static final byte RESOURCE = ConfigResource.Type.CLIENT_METRICS.id();

    private static final String KEY = "metrics";

    private final Cluster cluster;
    private final World world;
    private final RegisterHistory history;
    private final String name;
    private final double writeShare;
    private final long longestPauseMicros;
    private SimulatedConnection connection;
    private boolean serverClaimedToLead;
    private long timeoutMs = 600;
    private int writes;
    private boolean stopped;

    RegisterClient(Cluster cluster, RegisterHistory history, String name, double writeShare) {
        this.cluster = cluster;
        this.history = history;
        this.name = name;
        this.writeShare = writeShare;
        world = cluster.world;
        longestPauseMicros = world.pick(List.of(100, 400, 3000)) * World.MS;
        moveOn();
    }

    /** Waits long enough for a commit on the slowest disks. */
    static RegisterClient patient(Cluster cluster, RegisterHistory history, String name) {
        var client = new RegisterClient(cluster, history, name, 0);
        client.timeoutMs = cluster.isSlow() ? 10_000 : client.timeoutMs;
        return client;
    }

    void start() {
        if (stopped) {
            return;
        }
        Consumer<Boolean> next = served -> world.after(world.anyScaleUpTo(longestPauseMicros), this::start);
        String register = world.pick(REGISTERS);
        if (world.chance(writeShare)) {
            write(register, next);
        } else {
            read(register, next);
        }
    }

    void stop() {
        stopped = true;
    }

    void write(String register, Consumer<Boolean> whenDone) {
        String value = name + "." + writes++;
        var resource = new AlterConfigsResource().setResourceType(RESOURCE).setResourceName(register);
        resource.configs().add(new AlterableConfig().setName(KEY).setValue(value));
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        RegisterHistory.Write write = history.beginWrite(register, value);
        connection.send(Apis.INCREMENTAL_ALTER_CONFIGS, version -> request, timeoutMs, outcome -> {
            boolean served = outcome instanceof Outcome.Answered<IncrementalAlterConfigsResponseData> answered
                    && answered.response().responses().get(0).errorCode() == 0;
            if (served) {
                write.acknowledged();
                world.coverage.note(Event.ACKNOWLEDGED_WRITE);
                askDeposedLeaders(register);
            }
            finish(served, "wrote " + register + " = " + value, whenDone);
        });
    }

    /** A stale answer is likeliest here: just after a write, from a node that has yet to learn of its successor. */
    private void askDeposedLeaders(String register) {
        Machine leader = cluster.leader();
        for (Machine machine : cluster.controllers) {
            if (machine != leader && machine.leads()) {
                var witness = new RegisterClient(cluster, history, name + "'s witness", 0);
                witness.connectTo(machine);
                witness.read(register, served -> {});
            }
        }
    }

    void read(String register, Consumer<Boolean> whenDone) {
        var request = new DescribeConfigsRequestData();
        request.resources()
                .add(new DescribeConfigsResource()
                        .setResourceType(RESOURCE)
                        .setResourceName(register)
                        .setConfigurationKeys(List.of(KEY)));
        RegisterHistory.Read read = history.beginRead(register);
        serverClaimedToLead = false;
        connection.send(Apis.DESCRIBE_CONFIGS, version -> request, 3 * timeoutMs, outcome -> {
            String value = outcome instanceof Outcome.Answered<DescribeConfigsResponseData> answered
                    ? valueIn(answered.response().results().get(0))
                    : null;
            if (value != null && serverClaimedToLead) {
                read.returned(value);
                world.coverage.note(Event.CONFIRMED_READ);
            } else if (value != null) {
                read.returnedFromCache(value);
            }
            finish(value != null && serverClaimedToLead, "read " + register + " = " + value, whenDone);
        });
    }

    private static @Nullable String valueIn(DescribeConfigsResponseData.DescribeConfigsResult result) {
        if (result.errorCode() != 0) {
            return null;
        }
        return result.configs().isEmpty()
                ? RegisterHistory.UNSET
                : Objects.requireNonNullElse(result.configs().get(0).value(), RegisterHistory.UNSET);
    }

    private void finish(boolean served, String what, Consumer<Boolean> whenDone) {
        if (served) {
            cluster.trace.tell(SimulatedNetwork.CLIENT, name + " " + what);
        } else {
            moveOn();
        }
        whenDone.accept(served);
    }

    /** Mostly to a node that claims to lead, rightly or not. */
    private void moveOn() {
        List<Machine> claimants =
                cluster.controllers.stream().filter(Machine::leads).toList();
        connectTo(world.pick(claimants.isEmpty() || world.chance(0.2) ? cluster.controllers : claimants));
    }

    private void connectTo(Machine target) {
        SimulatedConnection fresh = SimulatedConnection.ofClient(
                cluster, writeShare > 0 ? cluster.writersHost : SimulatedNetwork.CLIENT, target.id);
        connection = fresh;
        fresh.onArrival = server -> {
            if (connection == fresh) {
                serverClaimedToLead =
                        server.machine.leads() || server.node().replica().isActive();
            }
        };
    }
}
