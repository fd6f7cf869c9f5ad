package dev.quorate.simulation;

import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.VoteRequestData;
import org.apache.kafka.common.message.VoteResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** A request as its server sees it. It stays an object unless somebody asks for its bytes. */
final class SimulatedCall<Q extends ApiMessage, R extends ApiMessage> implements Call<Q, R> {
    private static final Caller PEER = caller(ClusterShape.LISTENER);
    private static final Caller CLIENT = caller("PLAINTEXT");

    final SimulatedProcess server;

    /** Whether the server's end of the connection has closed. */
    BooleanSupplier callerLeft = () -> false;

    private final Cluster cluster;
    private final Api<Q, R> api;
    private final Q data;
    private final Consumer<Outcome<R>> back;

    SimulatedCall(Cluster cluster, SimulatedProcess server, Api<Q, R> api, Q body, Consumer<Outcome<R>> back) {
        this.cluster = cluster;
        this.server = server;
        this.api = api;
        this.back = back;
        data = cluster.network.encodes ? Frames.readRequest(api, version(), frameOf(body)) : body;
        cluster.network.opened(this);
    }

    private static Caller caller(String listener) {
        return new Caller(
                KafkaPrincipal.ANONYMOUS,
                InetAddress.getLoopbackAddress(),
                listener,
                SecurityProtocol.PLAINTEXT,
                "sim");
    }

    @SuppressWarnings("unchecked") // An API's key decides its types.
    void dispatch() {
        cluster.onRequest.accept(this);
        if (data instanceof FetchRequestData fetch) {
            cluster.invariants.lostAcknowledgements.onFetch(server, fetch);
        }
        ((Router.Route<Q, R>) Objects.requireNonNull(server.router().route(api.key()), api.name())).dispatch(this);
    }

    @Override
    public boolean hasCallerLeft() {
        return callerLeft.getAsBoolean();
    }

    @Override
    public Api<Q, R> api() {
        return api;
    }

    @Override
    public Q data() {
        return data;
    }

    @Override
    public short version() {
        return api.maxVersion();
    }

    @Override
    public Caller caller() {
        return server.machine.isController() ? PEER : CLIENT;
    }

    @Override
    public Permissions permissions() {
        return server.router().authorization().permissionsOf(caller(), api, version());
    }

    @Override
    public ByteBuffer frame() {
        return frameOf(data);
    }

    private ByteBuffer frameOf(Q body) {
        return Frames.request(api, version(), 0, "sim", body);
    }

    @Override
    public int sizeBytes() {
        return data.size(new ObjectSerializationCache(), version());
    }

    @Override
    public void reply(R response) {
        if (cluster.network.encodes) {
            replyEncoded(Frames.response(api, version(), 0, response));
        } else {
            end(new Outcome.Answered<>(response, version()));
        }
    }

    @Override
    public void replyEncoded(ByteBuffer frame) {
        end(new Outcome.Answered<>(Frames.readResponse(api, version(), frame), version()));
    }

    @Override
    public void disconnect(String reason) {
        end(new Outcome.Failed<>(Outcome.Cause.RESET, reason));
    }

    void reset() {
        cluster.network.closed(this);
        back.accept(new Outcome.Failed<>(Outcome.Cause.RESET, "the process died"));
    }

    /** Taken from the wire, since a node may die between its vote and its next status. */
    private void noteVote(VoteRequestData request, VoteResponseData response) {
        var asked = request.topics().get(0).partitions().get(0);
        if (!asked.preVote()
                && !response.topics().isEmpty()
                && response.topics().get(0).partitions().get(0).voteGranted()) {
            cluster.invariants.onVote(server.machine, asked.replicaEpoch(), asked.replicaId());
        }
    }

    private void end(Outcome<R> outcome) {
        if (server.isAlive()) {
            cluster.world.require(cluster.network.closed(this), () -> api.name() + " was answered twice");
            if (data instanceof VoteRequestData request
                    && outcome instanceof Outcome.Answered<R> answered
                    && answered.response() instanceof VoteResponseData response) {
                noteVote(request, response);
            }
            back.accept(outcome);
        }
    }
}
