package dev.quorate.node.replica.raft;

import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.ControllerInfoCodec;
import dev.quorate.raft.SenderInfo;
import org.apache.kafka.common.protocol.Message;

/** Where a {@link SenderInfo} travels on a Raft message. */
final class SenderInfoTags {
    private final ControllerInfoCodec controllerInfos = new ControllerInfoCodec();

    void put(Message message, SenderInfo senderInfo) {
        Tags.SENDER_INFO.put(message, senderInfo.toBytes());
        ControllerInfo controller = senderInfo.controller();
        if (controller != null) {
            Tags.CONTROLLER_INFO.put(message, controllerInfos.write(controller));
        }
    }

    SenderInfo find(Message message) {
        return SenderInfo.fromBytes(
                Tags.SENDER_INFO.find(message), controllerInfos.read(Tags.CONTROLLER_INFO.find(message)));
    }
}
