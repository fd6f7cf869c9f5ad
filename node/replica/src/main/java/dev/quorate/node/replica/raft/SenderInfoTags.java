package dev.quorate.node.replica.raft;

import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.ControllerInfoCodec;
import dev.quorate.raft.SenderInfo;
import java.util.Arrays;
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

    /** Whether {@link #put} has given the message just this. */
    boolean isOn(Message message, SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        return Arrays.equals(Tags.SENDER_INFO.find(message), senderInfo.toBytes())
                && Arrays.equals(
                        Tags.CONTROLLER_INFO.find(message),
                        controller == null ? null : controllerInfos.write(controller));
    }

    SenderInfo find(Message message) {
        return SenderInfo.fromBytes(
                Tags.SENDER_INFO.find(message), controllerInfos.read(Tags.CONTROLLER_INFO.find(message)));
    }
}
