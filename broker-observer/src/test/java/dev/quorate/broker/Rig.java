package dev.quorate.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.FramedCall;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.RequestHeader;
import dev.quorate.node.protocol.leader.ActiveController;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.ScriptedNetwork;
import dev.quorate.node.role.Meters;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.storage.SimulatedDisk;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** One broker or observer, with the test as its controller, its log and its clients. */
final class Rig {
    static final int SELF = 101;
    static final String LISTENER = "PLAINTEXT";
    static final int CORRELATION_ID = 77;
    static final long HEAP_BYTES = 4 << 20;
    static final Path DIRECTORY = Path.of("/data");

    final ManualTime time = new ManualTime();
    final ScriptedNetwork network = new ScriptedNetwork();
    final ScriptedReplica replica = new ScriptedReplica();
    final List<String> failures = new ArrayList<>();
    final Broker broker;
    Permissions permissions = Permissions.ALL;

    Rig(String role, Map<String, String> more, SimulatedDisk disk) {
        this(role, more, disk, null);
    }

    /** @param ownQueries a queries thread that the test steps by itself, or null */
    Rig(String role, Map<String, String> more, SimulatedDisk disk, ManualTime ownQueries) {
        var values = new HashMap<>(Map.of(
                "process.roles",
                role,
                "node.id",
                Integer.toString(SELF),
                "listeners",
                LISTENER + "://self:0",
                "controller.listener.names",
                "CONTROLLER",
                "controller.quorum.voters",
                "1@one:9093",
                "log.dirs",
                DIRECTORY.toString()));
        values.putAll(more);
        disk.createDirectories(DIRECTORY);
        var channel = new LeaderChannel(time, time, network);
        NodeSettings settings = NodeSettings.of(values);
        Broker.checkDirectories(disk, settings);
        broker = new Broker(
                new Node(
                        settings,
                        new Platform(
                                time,
                                time,
                                time,
                                time,
                                time,
                                time,
                                ownQueries == null ? time : ownQueries,
                                disk,
                                network,
                                new SplittableRandom(1)),
                        "cluster",
                        new UUID(7, 7),
                        replica,
                        null,
                        channel,
                        (caller, api, version) -> permissions,
                        new Meters(),
                        List.of(),
                        failure -> failures.add(failure.getMessage())),
                HEAP_BYTES);
        broker.start();
        channel.follow(new ActiveController(1, 1, "one", 9093));
        time.settle();
    }

    static Rig of(String role, Map<String, String> more) {
        return new Rig(role, more, new SimulatedDisk(1));
    }

    static Rig observer() {
        return of("observer", Map.of());
    }

    Rig commit(MetadataRecord... records) {
        return commit(List.of(records));
    }

    Rig commit(List<MetadataRecord> records) {
        replica.commit(records);
        time.settle();
        return this;
    }

    /** Answers the oldest request of this API, and returns it. */
    @SuppressWarnings("unchecked") // It was sent with this API.
    <Q extends ApiMessage, R extends ApiMessage> Q answer(Api<Q, R> api, R response) {
        ScriptedNetwork.Sent sent = network.take(api);
        sent.answer(response);
        time.settle();
        return (Q) sent.body();
    }

    <Q extends ApiMessage, R extends ApiMessage> R ask(Api<Q, R> api, Q request) {
        return send(api, api.maxVersion(), request).response();
    }

    @SuppressWarnings("unchecked") // A route has its key's message classes.
    <Q extends ApiMessage, R extends ApiMessage> ClientCall<Q, R> send(Api<Q, R> api, short version, Q request) {
        Router router = network.router(LISTENER);
        var call = new ClientCall<>(api, Frames.request(api, version, CORRELATION_ID, "client", request), router);
        ((Router.Route<Q, R>) router.route(api.key())).dispatch(call);
        time.settle();
        return call;
    }

    /** Denies everything but these, each written as "OPERATION name". */
    void allowOnly(String... grants) {
        permissions = new Permissions() {
            @Override
            public boolean allows(AclOperation operation, ResourceType type, String name) {
                return List.of(grants).contains(operation + " " + name);
            }

            @Override
            public boolean allowsSilently(AclOperation operation, ResourceType type, String name) {
                return allows(operation, type, name);
            }
        };
    }

    static RegisterBrokerRecord live(int id) {
        return registered(id, new UUID(id, id), LISTENER, List.of(MetadataOnly.MARK), false);
    }

    static RegisterBrokerRecord real(int id) {
        return registered(id, new UUID(id, id), LISTENER, List.of(), false);
    }

    /** A broker's epoch is its id. */
    static RegisterBrokerRecord registered(
            int id, UUID incarnation, String listener, List<FeatureRange> features, boolean fenced) {
        var endpoints = List.of(new Endpoint(listener, "host-" + id, 9000 + id, (short) 0));
        return new RegisterBrokerRecord(
                id, id, incarnation, endpoints, features, "rack-" + id, fenced, false, false, List.of(), null);
    }

    static UUID idOf(String topic) {
        return UUID.nameUUIDFromBytes(topic.getBytes(StandardCharsets.UTF_8));
    }

    static List<MetadataRecord> topic(String name, int partitions, int... replicas) {
        var records = new ArrayList<MetadataRecord>(List.of(new TopicRecord(name, idOf(name))));
        for (int partition = 0; partition < partitions; partition++) {
            records.add(PartitionRecord.created(idOf(name), partition, replicas, replicas, List.of()));
        }
        return records;
    }

    /** A client's request, and what became of it. */
    static final class ClientCall<Q extends ApiMessage, R extends ApiMessage> extends FramedCall<Q, R> {
        ByteBuffer reply;
        String disconnection;

        ClientCall(Api<Q, R> api, ByteBuffer frame, Router router) {
            super(api, RequestHeader.of(frame), frame, client(), router.authorization());
        }

        private static Caller client() {
            var alice = new KafkaPrincipal(KafkaPrincipal.USER_TYPE, "alice");
            return new Caller(alice, InetAddress.getLoopbackAddress(), LISTENER, SecurityProtocol.PLAINTEXT, "client");
        }

        @Override
        protected void deliver(ByteBuffer response) {
            assertThat(isPending()).as("first reply").isTrue();
            reply = response;
        }

        @Override
        protected void abandon(String reason) {
            disconnection = reason;
        }

        boolean isPending() {
            return reply == null && disconnection == null;
        }

        R response() {
            assertThat(reply).as("reply; disconnection: %s", disconnection).isNotNull();
            assertThat(Frames.correlationIdOfResponse(reply)).isEqualTo(CORRELATION_ID);
            return Frames.readResponse(api(), version(), reply);
        }
    }
}
