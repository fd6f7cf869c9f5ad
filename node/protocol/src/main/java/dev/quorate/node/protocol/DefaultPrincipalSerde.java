package dev.quorate.node.protocol;

import dev.quorate.node.protocol.codec.MeteredReader;
import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.message.DefaultPrincipalData;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;

/** How a principal travels in an Envelope unless a principal builder plug-in says otherwise. */
public final class DefaultPrincipalSerde implements KafkaPrincipalSerde {
    public static final KafkaPrincipalSerde INSTANCE = new DefaultPrincipalSerde();
    private static final short VERSION = 0;

    private DefaultPrincipalSerde() {}

    @Override
    public byte[] serialize(KafkaPrincipal principal) {
        return MessageUtil.toVersionPrefixedBytes(
                VERSION,
                new DefaultPrincipalData()
                        .setType(principal.getPrincipalType())
                        .setName(principal.getName())
                        .setTokenAuthenticated(principal.tokenAuthenticated()));
    }

    @Override
    public KafkaPrincipal deserialize(byte[] bytes) {
        try {
            var input = new MeteredReader(ByteBuffer.wrap(bytes), DecodedMemory.MAX_BYTES);
            short version = input.readShort();
            if (version != VERSION) {
                throw new IllegalArgumentException("unknown version " + version);
            }
            var principal = new DefaultPrincipalData(input, version);
            return new KafkaPrincipal(principal.type(), principal.name(), principal.tokenAuthenticated());
        } catch (RuntimeException e) {
            throw new SerializationException(
                    "The forwarded principal cannot be read. Give brokers and controllers the same principal.builder.class.",
                    e);
        }
    }
}
