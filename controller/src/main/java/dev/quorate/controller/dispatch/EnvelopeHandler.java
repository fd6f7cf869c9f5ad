package dev.quorate.controller.dispatch;

import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.FramedCall;
import dev.quorate.node.protocol.Handler;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.protocol.codec.RequestHeader;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;
import org.jspecify.annotations.Nullable;

/** Opens a request that a broker forwarded, and serves it as if the broker's client had sent it here. */
public final class EnvelopeHandler implements Handler<EnvelopeRequestData, EnvelopeResponseData> {
    private final Router router;
    private final Network network;
    private final Replica replica;

    public EnvelopeHandler(Router router, Network network, Replica replica) {
        this.router = router;
        this.network = network;
        this.replica = replica;
    }

    @Override
    public void handle(Call<EnvelopeRequestData, EnvelopeResponseData> envelope) {
        EnvelopeRequestData data = envelope.data();
        Caller broker = envelope.caller();
        KafkaPrincipal principal = principal(network.principalSerde(broker.listenerName()), data.requestPrincipal());
        if (principal == null) {
            envelope.refuse(Errors.PRINCIPAL_DESERIALIZATION_FAILURE, null);
            return;
        }
        RequestHeader header;
        InetAddress address;
        try {
            header = RequestHeader.of(data.requestData());
            address = InetAddress.getByAddress(data.clientHostAddress());
        } catch (MalformedRequestException | UnknownHostException e) {
            envelope.refuse(Errors.INVALID_REQUEST, null);
            return;
        }
        Router.Route<?, ?> route = router.route(header.apiKey());
        if (route == null || !route.api().isForwardable()) {
            envelope.refuse(Errors.INVALID_REQUEST, null);
        } else if (!route.api().speaks(header.version())) {
            envelope.refuse(Errors.UNSUPPORTED_VERSION, null);
        } else {
            var client =
                    new Caller(principal, address, broker.listenerName(), broker.securityProtocol(), header.clientId());
            dispatch(route, envelope, header, client);
        }
    }

    private static @Nullable KafkaPrincipal principal(KafkaPrincipalSerde serde, byte @Nullable [] bytes) {
        try {
            return bytes == null ? null : serde.deserialize(bytes);
        } catch (RuntimeException e) {
            return null;
        }
    }

    private <Q extends ApiMessage, R extends ApiMessage> void dispatch(
            Router.Route<Q, R> route,
            Call<EnvelopeRequestData, EnvelopeResponseData> envelope,
            RequestHeader header,
            Caller client) {
        try {
            route.dispatch(new Forwarded<>(route.api(), envelope, header, client));
        } catch (MalformedRequestException e) {
            // The inner call has already refused the envelope; the broker's connection is not at fault.
        }
    }

    /** The request inside an envelope. */
    private final class Forwarded<Q extends ApiMessage, R extends ApiMessage> extends FramedCall<Q, R> {
        private final Call<EnvelopeRequestData, EnvelopeResponseData> envelope;

        Forwarded(
                Api<Q, R> api,
                Call<EnvelopeRequestData, EnvelopeResponseData> envelope,
                RequestHeader header,
                Caller client) {
            super(api, header, envelope.data().requestData(), client, router.authorization());
            this.envelope = envelope;
        }

        @Override
        public boolean isForwarded() {
            return true;
        }

        @Override
        public boolean hasCallerLeft() {
            return envelope.hasCallerLeft();
        }

        /** The broker, not its client, must hear that it asked the wrong node, so that it can try the right one. */
        @Override
        public void refuse(Errors error, @Nullable String message) {
            if (error == Errors.NOT_CONTROLLER) {
                redirect();
            } else {
                super.refuse(error, message);
            }
        }

        @Override
        public void reply(R response) {
            if (saysNotLeader(response)) {
                redirect();
            } else {
                super.reply(response);
            }
        }

        private void redirect() {
            release();
            envelope.refuse(Errors.NOT_CONTROLLER, null);
        }

        @Override
        protected void deliver(ByteBuffer response) {
            var reply = new EnvelopeResponseData().setResponseData(response);
            Committed committed = replica.committed();
            if (committed != null) {
                Tags.COMMITTED_OFFSET.putLong(reply, committed.endOffset());
            }
            envelope.reply(reply);
        }

        @Override
        protected void abandon(String reason) {
            envelope.refuse(Errors.INVALID_REQUEST, reason);
        }
    }

    private static boolean saysNotLeader(ApiMessage response) {
        short notLeader = Errors.NOT_LEADER_OR_FOLLOWER.code();
        if (response instanceof DescribeQuorumResponseData quorum) {
            return !quorum.topics().isEmpty()
                    && quorum.topics().get(0).partitions().get(0).errorCode() == notLeader;
        }
        return (response instanceof AddRaftVoterResponseData added && added.errorCode() == notLeader)
                || (response instanceof RemoveRaftVoterResponseData removed && removed.errorCode() == notLeader);
    }
}
