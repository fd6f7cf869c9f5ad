package dev.quorate.controller.config;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.Writable;

/**
 * An entry of CreateTopics replies that keeps its bytes. A reply repeats some thirty inherited configs for each topic,
 * and encoding those anew would cost more than creating it. Both the state loop and the worker encode replies.
 */
final class EncodedConfig extends CreatableTopicConfigs {
    private final AtomicReferenceArray<byte[]> byVersion = new AtomicReferenceArray<>(HIGHEST_SUPPORTED_VERSION + 1);

    @Override
    public void addSize(MessageSizeAccumulator size, ObjectSerializationCache cache, short version) {
        size.addBytes(bytes(version).length);
    }

    @Override
    public void write(Writable output, ObjectSerializationCache cache, short version) {
        output.writeByteArray(bytes(version));
    }

    private byte[] bytes(short version) {
        byte[] bytes = byVersion.get(version);
        if (bytes == null) {
            bytes = MessageUtil.byteBufferToArray(
                    MessageUtil.toByteBufferAccessor(duplicate(), version).buffer());
            byVersion.set(version, bytes);
        }
        return bytes;
    }
}
