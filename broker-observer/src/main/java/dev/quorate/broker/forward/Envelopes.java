package dev.quorate.broker.forward;

import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.Sender;
import dev.quorate.node.protocol.leader.TrafficClass;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;

/** Sends a request to the active controller in a client's name. */
public final class Envelopes {
    private final LeaderChannel channel;
    private final Network network;

    public Envelopes(LeaderChannel channel, Network network) {
        this.channel = channel;
        this.network = network;
    }

    /** @param frame the inner request's header and body, which must stay valid until the outcome */
    void send(
            Caller client,
            Sender sender,
            ByteBuffer frame,
            long timeoutMs,
            Consumer<Outcome<EnvelopeResponseData>> whenDone) {
        KafkaPrincipalSerde serde = network.principalSerde(client.listenerName());
        var envelope = new EnvelopeRequestData()
                .setRequestData(frame)
                .setRequestPrincipal(serde.serialize(client.principal()))
                .setClientHostAddress(client.address().getAddress());
        channel.send(
                TrafficClass.FORWARDING,
                sender,
                new LeaderRequest<>(Apis.ENVELOPE, version -> envelope, EnvelopeResponseData::errorCode, timeoutMs),
                whenDone);
    }
}
