package dev.quorate.node.replica.raft;

import dev.quorate.node.protocol.Tags;
import dev.quorate.raft.Stamp;
import dev.quorate.raft.Standing;
import dev.quorate.raft.StandingCodec;
import org.apache.kafka.common.protocol.Message;

/** Where a {@link Stamp} travels on a Raft message. */
final class StampTags {
    private final StandingCodec standings = new StandingCodec();

    void put(Message message, Stamp stamp) {
        Tags.STAMP.put(message, stamp.toBytes());
        Standing standing = stamp.standing();
        if (standing != null) {
            Tags.STANDING.put(message, standings.write(standing));
        }
    }

    Stamp find(Message message) {
        return Stamp.fromBytes(Tags.STAMP.find(message), standings.read(Tags.STANDING.find(message)));
    }
}
